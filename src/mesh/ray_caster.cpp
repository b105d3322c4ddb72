#include "mesh/ray_caster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"
#include "mesh/weld.h"

namespace marrow {
namespace {

using simd::F32x4;
using Point = std::array<float, 2>;

// How far rounding can move a skinned point, as a share of the largest coordinate.
constexpr float kRounding = 4e-6F;

/// A bit for each of the four sides of the origin that a box lies wholly on.
uint8_t sides_of(F32x4 low, F32x4 high, float slack) {
  using Bits = int32_t __attribute__((vector_size(16)));
  const F32x4 gaps = __builtin_shufflevector(low, -high, 0, 1, 4, 5);
  return __builtin_reduce_or((gaps > slack) & Bits{1, 2, 4, 8});
}

bool surrounds_origin(const std::array<Point, 3>& corners, float slack) {
  bool left = false;
  bool right = false;
  for (size_t i = 0; i < 3; ++i) {
    const Point& a = corners[i];
    const Point& b = corners[(i + 1) % 3];
    const float area = a[0] * b[1] - a[1] * b[0];
    const float doubt = slack * (std::abs(a[0]) + std::abs(a[1]) + std::abs(b[0]) + std::abs(b[1]));
    left |= area > doubt;
    right |= area < -doubt;
  }
  return !(left && right);
}

}  // namespace

RayCaster::RayCaster(const Skin& skin, std::span<const uint32_t> faces)
    : triangles_(faces.size() / 3),
      turned_palette_(skin.bone_count()),
      patch_sides_(skin.patches().size()),
      patch_skinned_(skin.patches().size()),
      point_sides_(skin.point_count()),
      points_(skin.point_count()) {
  std::vector<uint32_t> patch_of(skin.point_count());
  for (uint32_t p = 0; p < skin.patches().size(); ++p) {
    std::fill_n(&patch_of[skin.patches()[p].first_point], skin.patches()[p].point_count, p);
  }
  const auto points_of = [&](size_t face) {
    const uint32_t* corners = &faces[face * 3];
    return Triple{skin.point_of(corners[0]), skin.point_of(corners[1]), skin.point_of(corners[2])};
  };
  const auto patches_of = [&](size_t face) {
    const auto [a, b, c] = points_of(face);
    const auto [low, high] = std::minmax({patch_of[a], patch_of[b], patch_of[c]});
    const uint32_t middle = patch_of[a] + patch_of[b] + patch_of[c] - low - high;
    return Triple{low, middle == high ? low : middle, high};
  };
  const Welding grouping = weld(triangles_.size(), 3, [&](size_t face, std::span<uint32_t> key) {
    std::ranges::copy(patches_of(face), key.begin());
  });

  for (const uint32_t face : grouping.firsts) groups_.push_back({patches_of(face)});
  for (const uint32_t group : grouping.group_of) ++groups_[group].triangle_count;
  uint32_t end = 0;
  for (Group& group : groups_) group.first_triangle = end += group.triangle_count;
  for (uint32_t face = 0; face < triangles_.size(); ++face) {
    triangles_[--groups_[grouping.group_of[face]].first_triangle] = {points_of(face), face};
  }
}

std::span<const uint32_t> RayCaster::cast(Skin& skin, Palette palette, const Vec3& origin,
                                          const Vec3& direction, float margin) {
  found_.clear();
  if (!origin.allFinite() || !(direction.squaredNorm() > 0)) return found_;
  const Vec3 along = direction.normalized();
  const Vec3 across = along.unitOrthogonal();
  Affine view = Affine::Identity();
  view.linear().row(0) = across;
  view.linear().row(1) = along.cross(across);
  view.linear().row(2) = along;
  const F32x4 line = to_simd(Vec3(view * origin));
  const simd::Matrix turn = to_simd(view);
  F32x4 extent = simd::splat(0);
  for (size_t bone = 0; bone < palette.size(); ++bone) {
    turned_palette_[bone] = turn * palette[bone];
    extent = simd::max(extent, simd::abs(palette[bone].origin));
  }

  const std::span<const Skin::Patch> patches = skin.patches();
  for (size_t p = 0; p < patches.size(); ++p) {
    // A patch's bound allows for rounding already.
    const Bounds reach = skin.bound(patches[p], turned_palette_);
    patch_sides_[p] = sides_of(reach.min - line, reach.max - line, margin);
    patch_skinned_[p] = 0;
    extent = simd::max(extent, simd::max(-reach.min, reach.max));
  }
  const float slack = margin + kRounding * std::max({extent[0], extent[1], extent[2]});
  const auto skin_once = [&](uint32_t p) {
    if (std::exchange(patch_skinned_[p], 1) != 0) return;
    size_t point = patches[p].first_point;
    for (const F32x4 position : skin.pose(patches[p], turned_palette_)) {
      const F32x4 offset = position - line;
      point_sides_[point] = sides_of(offset, offset, slack);
      points_[point++] = {offset[0], offset[1]};
    }
  };
  for (const Group& group : groups_) {
    const auto [p, q, r] = group.patches;
    if ((patch_sides_[p] & patch_sides_[q] & patch_sides_[r]) != 0) continue;
    for (const uint32_t patch : group.patches) skin_once(patch);
    for (const Triangle& triangle :
         std::span(triangles_).subspan(group.first_triangle, group.triangle_count)) {
      const auto [a, b, c] = triangle.points;
      if ((point_sides_[a] & point_sides_[b] & point_sides_[c]) != 0) continue;
      if (surrounds_origin({points_[a], points_[b], points_[c]}, slack)) {
        found_.push_back(triangle.face);
      }
    }
  }
  heap_sort(found_);
  return found_;
}

}  // namespace marrow
