#pragma once

#include "play/layer.h"

namespace marrow {

/// Copies of one character, each with a layer and a placement. The hierarchy must outlive it.
class Crowd {
 public:
  /// A bone is a node and a bind inverse.
  Crowd(const Hierarchy& nodes, std::vector<uint32_t> bone_nodes,
        std::span<const Affine> bind_inverses, size_t capacity);

  [[nodiscard]] std::span<Eigen::Matrix4d> placements() { return placements_; }
  /// members x bones: skinning matrices, with the placement in them.
  [[nodiscard]] std::span<const simd::Matrix> matrices() const { return matrices_; }

  /// Advances and poses one member for each layer. Root motion moves the placements.
  void update(std::span<Layer> layers, double seconds);

 private:
  const Hierarchy* nodes_;
  std::vector<uint32_t> bone_nodes_;
  std::vector<simd::Matrix> bind_inverses_;
  Workspace work_;
  LocalPose pose_;
  std::vector<simd::Matrix> worlds_;
  std::vector<Eigen::Matrix4d> placements_;
  std::vector<simd::Matrix> matrices_;
};

}  // namespace marrow
