#pragma once

#include <vector>

#include "play/animator.h"

namespace marrow {

/// The skinning matrices that some meshes need: each a node's world matrix times a bind inverse.
struct SkinPalette {
  /// Bones of a mesh that is moved again after it is skinned, as in three.js's detached bind mode.
  struct Detached {
    size_t first;
    size_t count;
    Affine matrix;  // in character space
  };

  std::vector<uint32_t> nodes;
  std::vector<simd::Matrix> bind_inverses;
  std::vector<Detached> detached;

  [[nodiscard]] size_t size() const { return nodes.size(); }

  /// For the animator's pose, placed as for its `worlds`.
  void fill(Animator& animator, const Eigen::Matrix4d& placement, int32_t anchor,
            std::span<simd::Matrix> out) const;
};

}  // namespace marrow
