#include "mesh/skin.h"

#include <limits>

namespace marrow {
namespace {

using simd::F32x4;
using simd::Matrix;
using simd::splat;

// Covers the rounding by which a skinned point can stray from its exact place.
constexpr float kBoundSlack = 1e-5F;

/// One patch's slice of the skin's arrays.
struct Stream {
  const float* rest_positions;
  const float* rest_normals;
  F32x4* positions;
  F32x4* normals;
  size_t count;
};

F32x4 transform(const Matrix& m, const float* xyz, F32x4 origin) {
  return (m.x * splat(xyz[0]) + m.y * splat(xyz[1])) + (m.z * splat(xyz[2]) + origin);
}

F32x4 normalised(F32x4 v) {
  const F32x4 squares = v * v;
  const F32x4 length = simd::sqrt(simd::splat_lane<0>(squares) + simd::splat_lane<1>(squares) +
                                  simd::splat_lane<2>(squares));
  return v / simd::max(splat(std::numeric_limits<float>::min()), length);
}

template <bool WithNormals, class MatrixOf>
void skin_points(Stream stream, MatrixOf matrix_of) {
  for (size_t i = 0; i < stream.count; ++i) {
    const Matrix m = matrix_of(i);
    stream.positions[i] = transform(m, stream.rest_positions + i * 3, m.origin);
    if constexpr (WithNormals) {
      stream.normals[i] = normalised(transform(m, stream.rest_normals + i * 3, splat(0)));
    }
  }
}

Matrix weighted(const Matrix* palette, Skin::Influence influence) {
  const Matrix& m = palette[influence.bone];
  const F32x4 weight = splat(influence.weight);
  return {m.x * weight, m.y * weight, m.z * weight, m.origin * weight};
}

/// Given a constant `count`, the loop unrolls and the sum stays in registers.
[[gnu::always_inline]] inline Matrix blend(const Matrix* palette, const Skin::Influence* influences,
                                           size_t count) {
  Matrix sum = weighted(palette, influences[0]);
#pragma clang loop unroll_count(3)
  for (size_t k = 1; k < count; ++k) {
    const Matrix m = weighted(palette, influences[k]);
    sum = {sum.x + m.x, sum.y + m.y, sum.z + m.z, sum.origin + m.origin};
  }
  return sum;
}

void write_vertices(std::span<const F32x4> points, const uint32_t* point_of, std::span<float> out) {
  constexpr size_t kGroup = 8;
  const size_t count = out.size() / 3;
  const F32x4* from = points.data();
  float* to = out.data();
  size_t v = 0;
  // Each store spills a float, which the next one overwrites.
  for (; v + kGroup < count; v += kGroup, to += 3 * kGroup) {
#pragma clang loop unroll(full)
    for (size_t i = 0; i < kGroup; ++i) simd::store(to + 3 * i, from[point_of[v + i]]);
  }
  for (; v < count; ++v, to += 3) std::memcpy(to, &from[point_of[v]], 3 * sizeof(float));
}

}  // namespace

template <bool WithNormals>
void Skin::pose_patch(const Patch& patch, Palette palette) {
  const size_t first = patch.first_point;
  const Stream stream{&rest_positions_[first * 3],
                      WithNormals ? &rest_normals_[first * 3] : nullptr, &positions_[first],
                      WithNormals ? &normals_[first] : nullptr, patch.point_count};
  const Matrix* matrices = palette.data();
  const Influence* influences = influences_.data() + patch.first_influence;
  const auto skin_blended = [&](auto count) {
    skin_points<WithNormals>(
        stream, [=](size_t i) { return blend(matrices, influences + i * count, count); });
  };
  if (patch.rigid || patch.influence_count == 0) {
    const Matrix m = patch.rigid ? matrices[patch_bones_[patch.first_bone]] : Matrix{};
    skin_points<WithNormals>(stream, [m](size_t) { return m; });
  } else if (patch.influence_count == 2) {
    skin_blended(std::integral_constant<size_t, 2>());
  } else if (patch.influence_count == 3) {
    skin_blended(std::integral_constant<size_t, 3>());
  } else if (patch.influence_count == 4) {
    skin_blended(std::integral_constant<size_t, 4>());
  } else {
    skin_blended(size_t{patch.influence_count});
  }
}

void Skin::pose(Palette palette, bool with_normals) {
  if (with_normals) {
    normals_.resize(point_count());
    for (const Patch& patch : patches_) pose_patch<true>(patch, palette);
  } else {
    for (const Patch& patch : patches_) pose_patch<false>(patch, palette);
  }
}

std::span<const F32x4> Skin::pose(const Patch& patch, Palette palette) {
  pose_patch<false>(patch, palette);
  return std::span(positions_).subspan(patch.first_point, patch.point_count);
}

Bounds Skin::bound(const Patch& patch, Palette palette) const {
  if (patch.bone_count == 0) return {splat(0), splat(0)};
  // A blend lies among its bones' results, scaled by its total weight.
  F32x4 low = splat(std::numeric_limits<float>::infinity());
  F32x4 high = -low;
  const F32x4 half_size = patch.half_size + simd::abs(patch.centre) * kBoundSlack;
  for (const uint32_t bone : std::span(patch_bones_).subspan(patch.first_bone, patch.bone_count)) {
    const Matrix& m = palette[bone];
    const F32x4 centre = m.point(patch.centre);
    const F32x4 reach =
        Matrix{simd::abs(m.x), simd::abs(m.y), simd::abs(m.z), simd::abs(m.origin) * kBoundSlack}
            .point(half_size * (1 + kBoundSlack));
    low = simd::min(low, centre - reach);
    high = simd::max(high, centre + reach);
  }
  return {simd::min(low * patch.min_total_weight, low * patch.max_total_weight),
          simd::max(high * patch.min_total_weight, high * patch.max_total_weight)};
}

void Skin::write_positions(size_t first, std::span<float> out) const {
  write_vertices(positions_, point_of_vertex_.data() + first, out);
}

void Skin::write_normals(size_t first, std::span<float> out) const {
  write_vertices(normals_, point_of_vertex_.data() + first, out);
}

}  // namespace marrow
