#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"

namespace marrow {

/// Area-weighted normals of a mesh that changes every frame. Unlike skinned normals, these follow
/// its blend shapes.
class VertexNormals {
 public:
  explicit VertexNormals(size_t vertices) : sums_(vertices), normals_(vertices * 3) {}

  void update(std::span<const float> positions, std::span<const uint32_t> faces);

  /// xyz at unit length, or zero for a vertex with no area around it.
  [[nodiscard]] std::span<const float> values() const { return normals_; }

 private:
  std::vector<simd::F32x4> sums_;
  std::vector<float> normals_;
};

}  // namespace marrow
