#pragma once

#include "base/geometry.h"

/// Vectors as x, y, z and zero, and quaternions as x, y, z and w.
namespace marrow::simd {

inline float dot(F32x4 a, F32x4 b) { return sum(a * b); }

inline float length(F32x4 v) { return std::sqrt(dot(v, v)); }

inline F32x4 cross(F32x4 a, F32x4 b) {
  const auto yzx = [](F32x4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return yzx(a * yzx(b) - yzx(a) * b);
}

inline F32x4 conjugate(F32x4 q) { return q * F32x4{-1, -1, -1, 1}; }

inline F32x4 multiply(F32x4 a, F32x4 b) {
  return splat_lane<3>(a) * b +
         splat_lane<0>(a) * __builtin_shufflevector(b, b, 3, 2, 1, 0) * F32x4{1, -1, 1, -1} +
         splat_lane<1>(a) * __builtin_shufflevector(b, b, 2, 3, 0, 1) * F32x4{1, 1, -1, -1} +
         splat_lane<2>(a) * __builtin_shufflevector(b, b, 1, 0, 3, 2) * F32x4{-1, 1, 1, -1};
}

inline F32x4 rotate(F32x4 q, F32x4 v) {
  const F32x4 twice = cross(q, v + v);
  return v + splat_lane<3>(q) * twice + cross(q, twice);
}

inline F32x4 from_quat(const Quat& q) { return to_simd(q.vec(), static_cast<float>(q.w())); }

}  // namespace marrow::simd
