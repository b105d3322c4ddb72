#include "play/crowd.h"

#include "base/error.h"
#include "base/limits.h"
#include "play/pose_matrices.h"

namespace marrow {

Crowd::Crowd(Animator& animator, std::vector<uint32_t> bone_nodes,
             std::span<const Affine> bind_inverses, size_t capacity)
    : animator_(&animator), bone_nodes_(std::move(bone_nodes)) {
  check_limit(static_cast<double>(capacity) * static_cast<double>(bone_nodes_.size()),
              limits::kCrowdMatrices, "members times bones");
  for (const Affine& matrix : bind_inverses) bind_inverses_.push_back(to_simd(matrix));
  placements_.assign(capacity, Eigen::Matrix4d::Identity());
  matrices_.resize(capacity * bone_nodes_.size());
}

void Crowd::update(size_t members, double seconds) {
  for (size_t member = 0; member < members; ++member) {
    move(member, animator_->update_layer(member, seconds));
    take_pose(member);
  }
}

void Crowd::move(size_t member, const Stride& stride) {
  if (stride.turn == 0 && stride.travel == Vec3::Zero()) return;
  const Affine moved = Affine(placements_[member].topRows<3>()) * stride.matrix();
  placements_[member].topRows<3>() = moved.matrix();
}

std::span<const simd::Matrix> Crowd::take_pose(size_t member) {
  const auto worlds = animator_->worlds(Affine(placements_[member].topRows<3>()));
  const size_t bones = bone_nodes_.size();
  skinning_matrices(worlds, bone_nodes_, bind_inverses_,
                    std::span(matrices_).subspan(member * bones, bones));
  return worlds;
}

}  // namespace marrow
