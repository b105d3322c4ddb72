#pragma once

#include <optional>

#include "render/samples.h"
#include "render/stage.h"
#include "render/subject.h"

namespace marrow::render {

/// A point of a subject.
struct Spot {
  const Subject& subject;
  std::span<const uint32_t, 3> points;
  std::span<const uint32_t, 3> vertices;
  F32x4 weights;
  F32x4 position;

  /// That of its nearest vertex.
  [[nodiscard]] uint8_t part() const {
    const size_t of_two = weights[1] > weights[0] ? 1 : 0;
    return subject.parts[vertices[weights[2] > weights[of_two] ? 2 : of_two]];
  }
};

/// The weights of a face's corners under a pixel, in the lanes of a Footprint.
inline std::array<F32x4, 3> pixel_weights(const Surface& surface, size_t face, const View& view,
                                          int32_t x, int32_t y) {
  const auto points = surface.point_faces().subspan(face * 3, 3);
  const F32x4 a = surface.position(points[0]);
  const F32x4 ab = view.to_camera.direction(surface.position(points[1]) - a);
  const F32x4 ac = view.to_camera.direction(surface.position(points[2]) - a);
  const F32x4 to_eye = -view.to_camera.point(a);
  const F32x4 ray_x = (F32x4{0.5F, 1.5F, 0.5F, 0.5F} + (x - view.cx)) / view.fx;
  const F32x4 ray_y = (F32x4{0.5F, 0.5F, 1.5F, 0.5F} + (y - view.cy)) / view.fy;
  const auto along = [&](F32x4 normal) {
    return ray_x * splat_lane<0>(normal) + ray_y * splat_lane<1>(normal) + splat_lane<2>(normal);
  };
  const F32x4 whole = along(cross3(ac, ab));
  // A face seen edge on gives NaN or infinity.
  const auto bounded = [](F32x4 weight) {
    return simd::min(splat(1e3F), simd::max(splat(-1e3F), weight));
  };
  const F32x4 toward_b = bounded(along(cross3(ac, to_eye)) / whole);
  const F32x4 toward_c = bounded(along(cross3(to_eye, ab)) / whole);
  return {1 - toward_b - toward_c, toward_b, toward_c};
}

/// One pose through one camera. Samples that the stage hides have been emptied.
struct Shot {
  Subjects subjects;
  const Stage& stage;
  const View& view;
  const Samples& samples;

  static size_t subject_of(int32_t face) { return face >> kFaceBits; }
  static size_t own_face(int32_t face) { return face & ((1 << kFaceBits) - 1); }

  /// The mask's rule: two of the four samples.
  [[nodiscard]] bool covers(int32_t x, int32_t y) const {
    return lane_count(samples.closeness(x, y) > 0) >= 2;
  }

  /// The point of a face under (u, v), or one on its edge if that misses it.
  [[nodiscard]] Spot spot(int32_t face, float u, float v) const {
    const Subject& subject = *subjects[subject_of(face)];
    const Surface& surface = subject.surface;
    const size_t first = own_face(face) * 3;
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
    return {subject, points, surface.vertex_faces().subspan(first).first<3>(), weights,
            a + ab * splat_lane<1>(weights) + ac * splat_lane<2>(weights)};
  }

  /// What a pixel of the mask shows: the face of its nearest sample.
  [[nodiscard]] std::optional<int32_t> face_of_pixel(int32_t x, int32_t y) const {
    if (!samples.window().holds(x, y) || !covers(x, y)) return std::nullopt;
    const F32x4 closeness = samples.closeness(x, y);
    return samples.faces(x,
                         y)[__builtin_ctz(lane_bits(closeness == __builtin_reduce_max(closeness)))];
  }

  /// Smooth, and turned over on the back of a sheet.
  [[nodiscard]] F32x4 normal(const Spot& spot) const {
    const Surface& surface = spot.subject.surface;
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
