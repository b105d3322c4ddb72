#pragma once

#include <optional>

#include "render/samples.h"
#include "render/stage.h"
#include "render/surface.h"

namespace marrow::render {

/// A point of a surface.
struct Spot {
  std::span<const uint32_t, 3> points;
  std::span<const uint32_t, 3> vertices;
  F32x4 weights;
  F32x4 position;

  [[nodiscard]] uint32_t nearest_vertex() const {
    const size_t of_two = weights[1] > weights[0] ? 1 : 0;
    return vertices[weights[2] > weights[of_two] ? 2 : of_two];
  }
};

/// One pose through one camera. Samples that the stage hides have been emptied.
struct Shot {
  const Surface& surface;
  const Stage& stage;
  const View& view;
  const Samples& samples;

  /// The mask's rule: two of the four samples.
  [[nodiscard]] bool covers(int32_t x, int32_t y) const {
    return lane_count(samples.closeness(x, y) > 0) >= 2;
  }

  /// The point of a face under (u, v), or one on its edge if that misses it.
  [[nodiscard]] Spot spot(int32_t face, float u, float v) const {
    const size_t first = static_cast<size_t>(face) * 3;
    const auto points = surface.point_faces().subspan(first).first<3>();
    const F32x4 a = surface.position(points[0]);
    const F32x4 ab = surface.position(points[1]) - a;
    const F32x4 ac = surface.position(points[2]) - a;
    const F32x4 ray = view.to_world.direction(view.ray(u, v));
    const F32x4 across = cross3(view.to_world.origin - a, ray);
    const float whole = dot3(cross3(ray, ac), ab);
    const float toward_b = dot3(across, ac) / whole;
    const float toward_c = -dot3(across, ab) / whole;
    // A face seen edge on gives NaN, and then its middle.
    F32x4 weights = simd::min(
        splat(1), simd::max(splat(1e-9F), F32x4{1 - toward_b - toward_c, toward_b, toward_c, 0}));
    weights /= dot3(weights, splat(1));
    return {points, surface.vertex_faces().subspan(first).first<3>(), weights,
            a + ab * splat_lane<1>(weights) + ac * splat_lane<2>(weights)};
  }

  /// What a pixel of the mask shows: the face of its nearest sample, under the pixel's centre.
  [[nodiscard]] std::optional<Spot> spot_of_pixel(int32_t x, int32_t y) const {
    if (!samples.window().holds(x, y) || !covers(x, y)) return std::nullopt;
    const F32x4 closeness = samples.closeness(x, y);
    const int nearest = __builtin_ctz(lane_bits(closeness == __builtin_reduce_max(closeness)));
    return spot(samples.faces(x, y)[nearest], x + 0.5F, y + 0.5F);
  }

  /// Smooth, and turned over on the back of a sheet.
  [[nodiscard]] F32x4 normal(const Spot& spot) const {
    const F32x4 smooth = unit3(surface.normal(spot.points[0]) * splat_lane<0>(spot.weights) +
                               surface.normal(spot.points[1]) * splat_lane<1>(spot.weights) +
                               surface.normal(spot.points[2]) * splat_lane<2>(spot.weights));
    const F32x4 a = surface.position(spot.points[0]);
    const F32x4 flat =
        cross3(surface.position(spot.points[1]) - a, surface.position(spot.points[2]) - a);
    const bool is_back = dot3(flat, view.to_world.origin - a) * dot3(flat, smooth) < 0;
    return is_back ? -smooth : smooth;
  }
};

}  // namespace marrow::render
