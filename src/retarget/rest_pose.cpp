#include "retarget/rest_pose.h"

#include "base/rotation.h"

namespace marrow {

void set_rest_pose(Clip& clip, std::span<const Trs> pose) {
  Skeleton& skeleton = clip.skeleton;
  // One more than the joints: the first is the world's, which the roots hang from.
  std::vector<Affine> worlds{Affine::Identity()};
  std::vector<Quat> turns{Quat::Identity()};
  std::vector<Quat> mirrors;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const size_t above = skeleton.parents[j] + 1;
    const Trs& local = pose[j];
    // A mirror is a change of sign, which passes through every rotation, and a half turn.
    const Vec3 signs = local.scale.cwiseSign();
    const Vec3 diagonal = signs * signs.prod();
    mirrors.emplace_back(Mat3(diagonal.asDiagonal()));
    skeleton.offsets[j] = worlds[above].linear() * local.translation;
    worlds.push_back(multiply(worlds[above], compose(local)));
    turns.push_back(multiply(multiply(turns[above], local.rotation), mirrors[j]).normalized());
  }
  for (EndSite& site : skeleton.end_sites) {
    site.offset = worlds[site.parent + 1].linear() * site.offset;
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Quat before = turns[skeleton.parents[j] + 1];
    const Quat after = multiply(mirrors[j], turns[j + 1].conjugate()).normalized();
    for (size_t i = j; i < clip.rotations.size(); i += skeleton.size()) {
      clip.rotations[i] = before * clip.rotations[i] * after;
    }
  }
  const size_t tracks = clip.translated_joints.size();
  for (size_t i = 0; i < clip.translations.size(); ++i) {
    const int32_t parent = skeleton.parents[clip.translated_joints[i % tracks]];
    clip.translations[i] = worlds[parent + 1].linear() * clip.translations[i];
  }
}

void rest_at_frame(Clip& clip, size_t frame) {
  TranslationReader reader(clip);
  const std::span<const Vec3> translations = reader.at(frame);
  std::vector<Trs> pose(clip.skeleton.size());
  for (size_t j = 0; j < pose.size(); ++j) pose[j] = {translations[j], clip.rotations_at(frame)[j]};
  set_rest_pose(clip, pose);
}

}  // namespace marrow
