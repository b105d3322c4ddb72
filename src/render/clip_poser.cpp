#include "render/clip_poser.h"

#include <utility>

namespace marrow::render {

ClipPoser::ClipPoser(Bones bones, Clip clip, std::vector<int32_t> bone_of_joint)
    : bones_(std::move(bones)),
      clip_(std::move(clip)),
      translations_(clip_),
      bone_of_joint_(std::move(bone_of_joint)) {
  for (const int32_t bone : bone_of_joint_) {
    scales_.push_back(decompose(bones_.rest_locals.at(bone)).scale);
  }
}

std::vector<simd::Matrix> ClipPoser::pose(size_t frame, const Affine& root) {
  const std::span<const Vec3> translations = translations_.at(frame);
  const std::span<const Quat> rotations = clip_.rotations_at(frame);
  for (size_t j = 0; j < bone_of_joint_.size(); ++j) {
    bones_.rest_locals[bone_of_joint_[j]] = compose({translations[j], rotations[j], scales_[j]});
  }
  std::vector<simd::Matrix> matrices;
  for (const Affine& world : bones_.rest_worlds()) matrices.push_back(to_simd(root * world));
  return matrices;
}

}  // namespace marrow::render
