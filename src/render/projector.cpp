#include "render/projector.h"

#include <algorithm>
#include <array>

#include "render/shot.h"

namespace marrow::render {
namespace {

constexpr int32_t kClipped = 1;
constexpr int32_t kDropped = 2;

using Vec4 = Eigen::Vector4d;

/// From the world to (u z, v z, z, z).
simd::Matrix to_image(const View& view) {
  const simd::Matrix lens{F32x4{view.fx, 0, 0, 0}, F32x4{0, view.fy, 0, 0},
                          F32x4{view.cx, view.cy, 1, 1}, splat(0)};
  return lens * view.to_camera;
}

F32x4 divided(F32x4 point) {
  return __builtin_shufflevector(point, splat(1), 0, 1, 4, 4) / splat_lane<2>(point);
}

/// A triangle cut by five planes has at most eight corners; the rest is room for rounding.
struct Polygon {
  std::array<Vec4, 16> corners;  // u z, v z, z and 1
  size_t size = 0;

  void add(const Vec4& corner) {
    if (size < corners.size()) corners[size++] = corner;
  }
};

Polygon cut(const Polygon& polygon, const Vec4& plane) {
  Polygon kept;
  for (size_t i = 0; i < polygon.size; ++i) {
    const Vec4& from = polygon.corners[i];
    const Vec4& to = polygon.corners[(i + 1) % polygon.size];
    const bool from_inside = plane.dot(from) >= 0;
    if (from_inside) kept.add(from);
    if (from_inside == (plane.dot(to) >= 0)) continue;
    // Always from the inside out, so that both faces of an edge cut it at the same point.
    const Vec4& in = from_inside ? from : to;
    const Vec4& out = from_inside ? to : from;
    kept.add(in + (out - in) * (plane.dot(in) / (plane.dot(in) - plane.dot(out))));
  }
  return kept;
}

void fill_clipped(Polygon polygon, float near, const FaceStyle& style, Samples& samples) {
  for (const Vec4& plane :
       {Vec4(0, 0, 1, -near), Vec4(1, 0, kGuardPixels, 0), Vec4(-1, 0, kGuardPixels, 0),
        Vec4(0, 1, kGuardPixels, 0), Vec4(0, -1, kGuardPixels, 0)}) {
    polygon = cut(polygon, plane);
  }
  const auto corner = [&](size_t i) {
    F32x4 point = to_simd(Vec3(polygon.corners[i].head<3>()));
    point[2] = std::max(near, point[2]);
    const F32x4 at = divided(point);
    const F32x4 held = simd::max(splat(-kGuardPixels), simd::min(splat(kGuardPixels), at));
    return snap(__builtin_shufflevector(held, at, 0, 1, 6, 6));
  };
  for (size_t i = 2; i < polygon.size; ++i)
    samples.fill(std::array{corner(0), corner(i - 1), corner(i)}, std::array{0U, 1U, 2U}, style);
}

Rect window_of(F32x4 low, F32x4 high, const View& view) {
  const auto within = [](float value, int32_t side) {
    return static_cast<int32_t>(std::clamp(value, 0.0F, static_cast<float>(side)));
  };
  return {within(low[0], view.width), within(low[1], view.height), within(high[0] + 1, view.width),
          within(high[1] + 1, view.height)};
}

/// Where the placed corners lie, in pixels.
struct Extent {
  F32x4 low = splat(kGuardPixels);
  F32x4 high = splat(-kGuardPixels);
  bool any_clipped = false;
};

Extent place_corners(const Surface& surface, const View& view, Extent extent,
                     std::vector<Corner>& corners) {
  const simd::Matrix matrix = to_image(view);
  const F32x4 lowest{-kGuardPixels, -kGuardPixels, std::numeric_limits<float>::min(), 0};
  const F32x4 highest{kGuardPixels, kGuardPixels, 1 / view.near, 1 / view.near};
  corners.resize(surface.point_count());
  for (size_t p = 0; p < corners.size(); ++p) {
    const F32x4 point = matrix.point(surface.position(p));
    const F32x4 at = divided(point);
    if (lane_bits((at >= lowest) & (at <= highest)) == 15) [[likely]] {
      corners[p] = snap(at);
      extent.low = simd::min(extent.low, at);
      extent.high = simd::max(extent.high, at);
    } else {
      corners[p] = {.unplaced = is_finite3(point) ? kClipped : kDropped};
      extent.any_clipped = extent.any_clipped || corners[p].unplaced == kClipped;
    }
  }
  return extent;
}

void fill_clipped_faces(const Surface& surface, const View& view, std::span<const Corner> corners,
                        std::span<const uint32_t> faces, FaceStyle style, Samples& samples) {
  const simd::Matrix matrix = to_image(view);
  for (size_t i = 0; i < faces.size(); i += 3, ++style.first_face) {
    int32_t unplaced = 0;
    for (const uint32_t p : faces.subspan(i, 3)) unplaced |= corners[p].unplaced;
    if (unplaced != kClipped) continue;
    Polygon triangle;
    for (const uint32_t p : faces.subspan(i, 3)) {
      triangle.add(to_vec3(matrix.point(surface.position(p))).homogeneous());
    }
    fill_clipped(triangle, view.near, style, samples);
  }
}

}  // namespace

void Projector::draw(Subjects subjects, const View& view, bool with_faces, Samples& samples) {
  corners_.resize(subjects.size());
  Extent extent;
  for (size_t s = 0; s < subjects.size(); ++s) {
    extent = place_corners(subjects[s]->surface, view, extent, corners_[s]);
    with_faces = with_faces || subjects[s]->materials.has_holes();
  }
  samples.clear(extent.any_clipped ? Rect{0, 0, view.width, view.height}
                                   : window_of(extent.low, extent.high, view),
                with_faces);
  for (size_t s = 0; s < subjects.size(); ++s) {
    const Surface& surface = subjects[s]->surface;
    const Materials& materials = subjects[s]->materials;
    const auto is_there = [&](int32_t face, int32_t x, int32_t y) {
      const size_t own = Shot::own_face(face);
      return materials.is_there(surface, own, pixel_weights(surface, own, view, x, y));
    };
    const Stencil stencil = is_there;
    for (const Materials::Run& run : materials.runs()) {
      const auto faces = surface.point_faces().subspan(run.first_face * 3, run.face_count * 3);
      const FaceStyle style{static_cast<int32_t>(s << kFaceBits | run.first_face), run.is_one_sided,
                            run.has_holes ? &stencil : nullptr};
      samples.fill(corners_[s], faces, style);
      if (extent.any_clipped) fill_clipped_faces(surface, view, corners_[s], faces, style, samples);
    }
  }
}

}  // namespace marrow::render
