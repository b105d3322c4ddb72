#include "body/vertex_normals.h"

#include <algorithm>
#include <cmath>

namespace marrow {

void VertexNormals::update(std::span<const float> positions, std::span<const uint32_t> faces) {
  using simd::F32x4;
  const auto corner = [&](size_t i) {
    const float* xyz = &positions[size_t{faces[i]} * 3];
    return F32x4{xyz[0], xyz[1], xyz[2], 0};
  };
  const auto yzx = [](F32x4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  std::ranges::fill(sums_, simd::splat(0));
  for (size_t i = 0; i < faces.size(); i += 3) {
    const F32x4 a = corner(i + 1) - corner(i);
    const F32x4 b = corner(i + 2) - corner(i);
    const F32x4 normal = yzx(a * yzx(b) - yzx(a) * b);
    for (const uint32_t vertex : faces.subspan(i, 3)) sums_[vertex] += normal;
  }
  for (size_t v = 0; v < sums_.size(); ++v) {
    const F32x4 squares = sums_[v] * sums_[v];
    const float length = std::sqrt(squares[0] + squares[1] + squares[2]);
    const F32x4 normal = length > 0 ? sums_[v] / length : simd::splat(0);
    std::memcpy(&normals_[v * 3], &normal, 3 * sizeof(float));
  }
}

}  // namespace marrow
