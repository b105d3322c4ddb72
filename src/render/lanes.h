#pragma once

#include <cstdint>

#include "base/simd.h"

/// The rasteriser's vectors. One holds a pixel's four samples, or a point's xyz.
namespace marrow::render {

using simd::F32x4;
using simd::splat;
using simd::splat_lane;
using I32x4 = int32_t __attribute__((vector_size(16)));

/// One bit for each lane in which a comparison held.
inline int lane_bits(I32x4 holds) {
#ifdef __wasm_simd128__
  return static_cast<int>(__builtin_wasm_bitmask_i32x4(holds));
#else
  return __builtin_reduce_or(holds & I32x4{1, 2, 4, 8});
#endif
}

inline int lane_count(I32x4 holds) { return __builtin_popcount(lane_bits(holds)); }

inline float dot3(F32x4 a, F32x4 b) {
  const F32x4 products = a * b;
  return products[0] + products[1] + products[2];
}

inline F32x4 cross3(F32x4 a, F32x4 b) {
  const auto turned = [](F32x4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return turned(a * turned(b) - turned(a) * b);
}

/// Zero stays zero.
inline F32x4 unit3(F32x4 v) {
  const float length = __builtin_sqrtf(dot3(v, v));
  return length > 0 ? v / length : splat(0);
}

/// Whether x, y and z are all finite.
inline bool is_finite3(F32x4 v) { return (lane_bits(v * 0 == splat(0)) & 7) == 7; }

}  // namespace marrow::render
