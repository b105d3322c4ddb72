#pragma once

#include <array>

#include "base/simd.h"

namespace marrow {

/// Four quaternions, one in each lane.
struct QuaternionBlock {
  simd::F32x4 x, y, z, w;
};

/// Turns four whole quaternions into a block, and a block back into four quaternions.
inline QuaternionBlock transposed(const QuaternionBlock& q) {
  const simd::F32x4 low_xy = __builtin_shufflevector(q.x, q.y, 0, 4, 1, 5);
  const simd::F32x4 low_zw = __builtin_shufflevector(q.z, q.w, 0, 4, 1, 5);
  const simd::F32x4 high_xy = __builtin_shufflevector(q.x, q.y, 2, 6, 3, 7);
  const simd::F32x4 high_zw = __builtin_shufflevector(q.z, q.w, 2, 6, 3, 7);
  return {__builtin_shufflevector(low_xy, low_zw, 0, 1, 4, 5),
          __builtin_shufflevector(low_xy, low_zw, 2, 3, 6, 7),
          __builtin_shufflevector(high_xy, high_zw, 0, 1, 4, 5),
          __builtin_shufflevector(high_xy, high_zw, 2, 3, 6, 7)};
}

inline simd::F32x4 dot(const QuaternionBlock& a, const QuaternionBlock& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/// The nine entries of their matrices, column by column.
[[gnu::always_inline]] inline std::array<simd::F32x4, 9> matrix_entries(const QuaternionBlock& q) {
  const auto [x, y, z, w] = q;
  const simd::F32x4 x2 = x + x;
  const simd::F32x4 y2 = y + y;
  const simd::F32x4 z2 = z + z;
  return {1 - (y * y2 + z * z2), x * y2 + w * z2,       x * z2 - w * y2,
          x * y2 - w * z2,       1 - (x * x2 + z * z2), y * z2 + w * x2,
          x * z2 + w * y2,       y * z2 - w * x2,       1 - (x * x2 + y * y2)};
}

}  // namespace marrow
