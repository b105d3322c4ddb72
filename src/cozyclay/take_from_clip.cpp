#include "cozyclay/take.h"

namespace marrow {

using cskel27::kJointCount;

Take take_from_clip(const Clip& clip, double fps) {
  Take take(clip.frame_count, fps);
  WorldPose pose(clip);
  for (size_t f = 0; f < take.frames; ++f) {
    pose.move_to(f);
    store_vec3(pose.positions()[0], &take.root_pos[f * 3]);
    for (size_t j = 0; j < kJointCount; ++j) {
      const size_t sample = f * kJointCount + j;
      store_mat3(clip.rotations[sample].toRotationMatrix(), &take.rot_mats[sample * 9]);
      store_vec3(pose.positions()[j], &take.posed_joints[sample * 3]);
    }
  }
  return take;
}

}  // namespace marrow
