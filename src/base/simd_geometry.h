#pragma once

#include <array>

#include "base/geometry.h"

/// Vectors as x, y, z and zero, and quaternions as x, y, z and w.
namespace marrow::simd {

inline float dot(F32x4 a, F32x4 b) { return sum(a * b); }

inline float length(F32x4 v) { return std::sqrt(dot(v, v)); }

inline F32x4 cross(F32x4 a, F32x4 b) {
  const auto yzx = [](F32x4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return yzx(a * yzx(b) - yzx(a) * b);
}

inline F32x4 conjugate(F32x4 q) {
  static constexpr F32x4 kSigns{-1, -1, -1, 1};
  return q * from_memory(kSigns);
}

inline F32x4 multiply(F32x4 a, F32x4 b) {
  static constexpr std::array kSigns{F32x4{1, -1, 1, -1}, F32x4{1, 1, -1, -1}, F32x4{-1, 1, 1, -1}};
  return splat_lane<3>(a) * b +
         splat_lane<0>(a) * __builtin_shufflevector(b, b, 3, 2, 1, 0) * from_memory(kSigns[0]) +
         splat_lane<1>(a) * __builtin_shufflevector(b, b, 2, 3, 0, 1) * from_memory(kSigns[1]) +
         splat_lane<2>(a) * __builtin_shufflevector(b, b, 1, 0, 3, 2) * from_memory(kSigns[2]);
}

inline F32x4 rotate(F32x4 q, F32x4 v) {
  const F32x4 twice = cross(q, v + v);
  return v + splat_lane<3>(q) * twice + cross(q, twice);
}

/// The middle row of a unit quaternion's matrix: how each axis adds to a point's height.
inline F32x4 row_y(F32x4 q) {
  static constexpr std::array kParts{F32x4{2, 2, 2, 0}, F32x4{2, 2, -2, 0}, F32x4{0, 1, 0, 0}};
  return q * splat_lane<1>(q) * from_memory(kParts[0]) +
         __builtin_shufflevector(q, q, 2, 3, 0, 1) * splat_lane<3>(q) * from_memory(kParts[1]) -
         from_memory(kParts[2]);
}

inline F32x4 from_quat(const Quat& q) {
  const double* xyzw = q.coeffs().data();
  return F32x4{static_cast<float>(xyzw[0]), static_cast<float>(xyzw[1]),
               static_cast<float>(xyzw[2]), static_cast<float>(xyzw[3])};
}

}  // namespace marrow::simd
