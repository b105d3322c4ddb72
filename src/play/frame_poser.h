#pragma once

#include "model/character.h"
#include "play/prepared_clip.h"

namespace marrow {

/// Steps through the frames of one clip on some bones.
class FramePoser {
 public:
  /// `bone_of_joint` is kNoJoint for a joint that drives nothing. The roots hang from `placement`.
  FramePoser(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
             const Affine& placement);

  /// Each bone's world matrix. Valid until the next call.
  std::span<const simd::Matrix> at(size_t frame);

 private:
  Hierarchy nodes_;  // its rest pose is sampled into
  PreparedClip keys_;
  simd::Matrix placement_;
  double frame_time_;
  std::vector<simd::Matrix> worlds_;
};

}  // namespace marrow
