#include "play/frame_poser.h"

#include "play/pose_matrices.h"

namespace marrow {

FramePoser::FramePoser(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
                       const Affine& placement)
    : nodes_(Hierarchy::of(bones.skeleton())),
      keys_(tracks_of(clip, bone_of_joint, bones.skeleton().rest_scales), 0, nodes_),
      placement_(to_simd(placement)),
      frame_time_(clip.frame_time),
      worlds_(nodes_.size()) {}

std::span<const simd::Matrix> FramePoser::at(size_t frame) {
  // Rounded as the keys' times are.
  keys_.sample(static_cast<float>(static_cast<double>(frame) * frame_time_), nodes_.rest);
  world_matrices(nodes_.rest, nodes_.parents, placement_, worlds_);
  return worlds_;
}

}  // namespace marrow
