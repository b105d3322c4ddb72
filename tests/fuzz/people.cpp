#include "fuzz.h"
#include "ik/people/person_fit.h"
#include "seed_parts.h"

namespace marrow::fuzz {

/// The input is doubles: frames of COCO's 17 points.
void run_person(ByteView input) {
  constexpr size_t kPoints = 17;
  constexpr size_t kMostFrames = 12;
  const size_t frames = std::min(input.size() / (kPoints * sizeof(Vec3)), kMostFrames);
  if (frames == 0) return;
  ik::Recording recording{frames, std::vector<Vec3>(frames * kPoints)};
  std::memcpy(recording.points.data()->data(), input.data(), frames * kPoints * sizeof(Vec3));
  // Told its layout, it is fitted whatever its proportions.
  if (crc32_of(input) % 4 != 0)
    recording.layout = &*std::ranges::find(ik::layouts(), "coco", &ik::Layout::name);
  const Clip clip = ik::fit_person(recording, [](size_t) {}).fit.clip;
  require(all_finite(clip.rotations) && all_finite(clip.translations), "a fit is finite");
}

Seeds person_seeds() {
  const Clip walk = short_walk(6);
  const std::vector<Vec3> positions = joint_positions(walk);
  const std::vector<int32_t> joints = ik::landmarks_of_joints(ik::model_of(walk));
  std::vector<Vec3> points;
  for (size_t f = 0; f < walk.frame_count; ++f) {
    for (const int32_t landmark :
         std::ranges::find(ik::layouts(), "coco", &ik::Layout::name)->landmarks(17)) {
      const size_t joint = std::ranges::find(joints, landmark) - joints.begin();
      points.push_back(positions[f * joints.size() + joint % joints.size()]);
    }
  }
  return {copy_of(as_byte_view(std::span(points)))};
}

}  // namespace marrow::fuzz
