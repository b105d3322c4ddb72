#pragma once

#include <cstdint>
#include <cstring>

/// 128-bit vectors as compiler extensions: SIMD128 in wasm, SSE or NEON natively, from one source.
namespace marrow::simd {

using F32x4 = float __attribute__((vector_size(16)));
using F64x2 = double __attribute__((vector_size(16)));
using I32x4 = int32_t __attribute__((vector_size(16)));
using I16x8 = int16_t __attribute__((vector_size(16)));
using I64x2 = int64_t __attribute__((vector_size(16)));

inline F32x4 load(const float* from) {
  F32x4 value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline void store(float* to, F32x4 value) { std::memcpy(to, &value, sizeof value); }

inline F32x4 splat(float value) { return F32x4{value, value, value, value}; }

/// A constant for a hot loop. V8 would build it anew at each use, in three or four instructions.
template <class Vector>
Vector from_memory(const Vector& constant) {
  return *static_cast<const volatile Vector*>(&constant);
}

template <int Lane>
F32x4 splat_lane(F32x4 value) {
  return __builtin_shufflevector(value, value, Lane, Lane, Lane, Lane);
}

// Written as selects, these are one instruction each, and a NaN in `b` never wins.
inline F32x4 min(F32x4 a, F32x4 b) { return b < a ? b : a; }
inline F32x4 max(F32x4 a, F32x4 b) { return a < b ? b : a; }

inline float sum(F32x4 value) {
  value += __builtin_shufflevector(value, value, 2, 3, 0, 1);
  return value[0] + value[1];
}

/// The sums of the products of neighbouring lanes.
inline I32x4 dot_pairs(I16x8 a, I16x8 b) {
#ifdef __wasm_simd128__
  return __builtin_wasm_dot_s_i32x4_i16x8(a, b);
#else
  I32x4 sums{};
  for (int lane = 0; lane < 8; ++lane) sums[lane / 2] += a[lane] * b[lane];
  return sums;
#endif
}

inline F32x4 abs(F32x4 value) { return __builtin_elementwise_abs(value); }
inline F32x4 sqrt(F32x4 value) { return __builtin_elementwise_sqrt(value); }

/// A column-major 4x4 affine matrix, laid out as WebGL and three.js have it.
struct Matrix {
  F32x4 x, y, z, origin;

  /// The fourth lane of the argument is ignored.
  [[nodiscard]] F32x4 direction(F32x4 v) const {
    return x * splat_lane<0>(v) + y * splat_lane<1>(v) + z * splat_lane<2>(v);
  }
  [[nodiscard]] F32x4 point(F32x4 v) const { return direction(v) + origin; }

  Matrix operator*(const Matrix& b) const {
    return {direction(b.x), direction(b.y), direction(b.z), point(b.origin)};
  }
};

}  // namespace marrow::simd
