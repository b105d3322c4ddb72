#include "render/truth.h"

#include <algorithm>

namespace marrow::render {
namespace {

template <class Visit>
void for_each_spot(const Shot& shot, Visit visit) {
  const Rect& window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      if (const auto spot = shot.spot_of_pixel(x, y)) visit(x, y, *spot);
    }
  }
}

/// Visits every pixel with what the ray through its centre meets: closeness, and kind.
template <class Visit>
void for_each_stage_hit(const Shot& shot, Visit visit) {
  const View& view = shot.view;
  for (int32_t y = 0; y < view.height; ++y) {
    for (int32_t x = 0; x < view.width; x += 4) {
      const F32x4 u = F32x4{0.5F, 1.5F, 2.5F, 3.5F} + static_cast<float>(x);
      const Stage::Hits hits = shot.stage.trace(view, Stage::rays(view, u, splat(y + 0.5F)));
      for (int lane = 0; lane < std::min(4, view.width - x); ++lane) {
        visit(view.pixel(x + lane, y), hits.closeness[lane], hits.kind[lane]);
      }
    }
  }
}

std::array<uint8_t, 3> normal_colour(const View& view, F32x4 normal) {
  const F32x4 scaled = view.to_camera.direction(normal) * F32x4{127.5F, -127.5F, -127.5F, 0} + 128;
  const I32x4 bytes =
      __builtin_convertvector(simd::min(splat(255), simd::max(splat(0), scaled)), I32x4);
  return {static_cast<uint8_t>(bytes[0]), static_cast<uint8_t>(bytes[1]),
          static_cast<uint8_t>(bytes[2])};
}

}  // namespace

void draw_mask(const Shot& shot, std::span<uint8_t> image) {
  std::ranges::fill(image, 0);
  const Rect window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    uint8_t* row = &image[shot.view.pixel(0, y)];
    for (int32_t x = window.left; x < window.right; ++x) row[x] = shot.covers(x, y) ? 255 : 0;
  }
}

void draw_parts(const Shot& shot, std::span<const uint8_t> vertex_parts, std::span<uint8_t> image) {
  std::ranges::fill(image, 0);
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    image[shot.view.pixel(x, y)] = vertex_parts[spot.nearest_vertex()];
  });
}

void draw_depth(const Shot& shot, std::span<float> image) {
  for_each_stage_hit(shot, [&](size_t pixel, float closeness, int32_t kind) {
    image[pixel] = kind == Stage::kSky ? 0 : 1 / closeness;
  });
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    image[shot.view.pixel(x, y)] = shot.view.to_camera.point(spot.position)[2];
  });
}

void draw_normals(const Shot& shot, std::span<uint8_t> image) {
  std::array<std::array<uint8_t, 3>, Stage::kKinds> colours{};
  for (int32_t kind = Stage::kFloor; kind < Stage::kKinds; ++kind) {
    colours[kind] = normal_colour(shot.view, shot.stage.normal(kind));
  }
  for_each_stage_hit(shot, [&](size_t pixel, float, int32_t kind) {
    std::ranges::copy(colours[kind], &image[pixel * 3]);
  });
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    std::ranges::copy(normal_colour(shot.view, shot.normal(spot)),
                      &image[shot.view.pixel(x, y) * 3]);
  });
}

std::vector<Rect> part_boxes(const Shot& shot, std::span<const uint8_t> vertex_parts,
                             size_t part_count) {
  std::vector<Rect> boxes(part_count + 1);
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    for (const size_t part : {size_t{0}, size_t{vertex_parts[spot.nearest_vertex()]}}) {
      if (part > part_count) continue;
      Rect& box = boxes[part];
      if (box.empty()) box = {x, y, x + 1, y + 1};
      box = {std::min(box.left, x), box.top, std::max(box.right, x + 1), y + 1};
    }
  });
  return boxes;
}

Visibility visibility(const Shot& shot, std::span<const uint8_t> vertex_parts, const Probe& probe) {
  const View& view = shot.view;
  const F32x4 point = view.to_camera.point(to_simd(probe.position));
  const float u = view.fx * point[0] / point[2] + view.cx;
  const float v = view.fy * point[1] / point[2] + view.cy;
  if (!(point[2] >= view.near && u >= 0 && v >= 0 && u < view.width && v < view.height)) {
    return Visibility::kOutside;
  }
  bool shows = false;
  if (const auto spot = shot.spot_of_pixel(static_cast<int32_t>(u), static_cast<int32_t>(v))) {
    const float gap = point[2] - view.to_camera.point(spot->position)[2];
    const uint8_t part = vertex_parts[spot->nearest_vertex()];
    const bool is_own = part < 32 && (probe.own_parts >> part & 1U) != 0;
    shows = gap <= (is_own ? probe.reach : 0);
  } else {
    shows =
        shot.stage.trace(view, Stage::rays(view, splat(u), splat(v))).closeness[0] * point[2] < 1;
  }
  return shows ? Visibility::kVisible : Visibility::kHidden;
}

}  // namespace marrow::render
