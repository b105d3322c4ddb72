#include "play/crowd.h"

#include "base/error.h"
#include "base/limits.h"
#include "play/pose_matrices.h"

namespace marrow {

Crowd::Crowd(const Hierarchy& nodes, std::vector<uint32_t> bone_nodes,
             std::span<const Affine> bind_inverses, size_t capacity)
    : nodes_(&nodes),
      bone_nodes_(std::move(bone_nodes)),
      work_(nodes),
      pose_(nodes.rest),
      worlds_(nodes.size()) {
  check_limit(static_cast<double>(capacity) * static_cast<double>(bone_nodes_.size()),
              limits::kCrowdMatrices, "members times bones");
  for (const Affine& matrix : bind_inverses) bind_inverses_.push_back(to_simd(matrix));
  placements_.assign(capacity, Eigen::Matrix4d::Identity());
  matrices_.resize(capacity * bone_nodes_.size());
}

void Crowd::update(std::span<Layer> layers, double seconds) {
  const size_t bones = bone_nodes_.size();
  for (size_t member = 0; member < layers.size(); ++member) {
    Stride stride;
    layers[member].advance(seconds, stride, work_);
    Affine placement(placements_[member].topRows<3>());
    if (stride.turn != 0 || stride.travel != Vec3::Zero()) {
      placement = placement * stride.matrix();
      placements_[member].topRows<3>() = placement.matrix();
    }
    pose_ = nodes_->rest;
    layers[member].apply(pose_, work_);
    world_matrices(pose_, nodes_->parents, to_simd(placement), worlds_);
    skinning_matrices(worlds_, bone_nodes_, bind_inverses_,
                      std::span(matrices_).subspan(member * bones, bones));
  }
}

}  // namespace marrow
