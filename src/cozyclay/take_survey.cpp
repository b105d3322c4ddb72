#include "cozyclay/take_survey.h"

namespace marrow {

TakeFrame frame_of(const Take& take, size_t frame, const Vec3& anchor) {
  return {&take.rot_mats[frame * Take::kRotationsPerFrame],
          &take.posed_joints[frame * Take::kPositionsPerFrame], take.bone_scale, anchor};
}

void add_take(SupportFinder& finder, Rig& rig, const Take& take, const Playback& playback) {
  // In order, each frame of a walk would set a new record. A coarse pass first finds nearly the
  // final extremes, and then few patches need skinning.
  constexpr size_t kStride = 16;
  std::vector<simd::Matrix> bones(rig.bone_count());
  const auto add_bone = [&](int32_t bone) {
    if (bone != kNoJoint) finder.add(to_vec3(bones[bone].origin));
  };
  for (size_t start = 0; start < kStride; ++start) {
    for (size_t f = start; f < take.frames; f += kStride) {
      rig.pose(frame_of(take, f, playback.anchor), playback.placement, bones);
      for (const PosedJoint& joint : rig.posing().joints) add_bone(joint.bone);
      for (const StretchedLeaf& leaf : rig.posing().leaves()) add_bone(leaf.bone);
      finder.add(rig.skin(), rig.palette(bones));
    }
  }
}

std::vector<BoxContact> take_contacts(const Box& box, Rig& rig, const Take& take,
                                      const Playback& playback) {
  std::vector<simd::Matrix> bones(rig.bone_count());
  std::vector<BoxContact> contacts(take.frames);
  for (size_t f = 0; f < take.frames; ++f) {
    rig.pose(frame_of(take, f, playback.anchor), playback.placement, bones);
    contacts[f] = box_contact(box, rig.skin(), rig.palette(bones));
  }
  return contacts;
}

}  // namespace marrow
