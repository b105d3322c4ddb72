#include "render/truth.h"

#include <algorithm>
#include <cstdlib>

namespace marrow::render {
namespace {

template <class Visit>
void for_each_spot(const Shot& shot, Visit visit) {
  const Rect& window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      if (const auto face = shot.face_of_pixel(x, y))
        visit(x, y, shot.spot(*face, x + 0.5F, y + 0.5F));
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

void draw_parts(const Shot& shot, std::span<uint8_t> image) {
  std::ranges::fill(image, 0);
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    image[shot.view.pixel(x, y)] = spot.part();
  });
}

void draw_instances(const Shot& shot, std::span<uint8_t> image) {
  std::ranges::fill(image, 0);
  const Rect window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      if (const auto face = shot.face_of_pixel(x, y))
        image[shot.view.pixel(x, y)] = Shot::subject_of(*face) + 1;
    }
  }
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

void draw_flow(const Shot& shot, const View& next, std::span<float> image) {
  const View& view = shot.view;
  const auto put_flow = [&](size_t pixel, F32x4 from, F32x4 to) {
    const F32x4 end = next.project(to);
    const F32x4 flow = end[2] > 0 ? end - view.project(from) : splat(kUnknownFlow);
    image[pixel * 2] = flow[0];
    image[pixel * 2 + 1] = flow[1];
  };
  std::ranges::fill(image, 0);
  for_each_stage_hit(shot, [&](size_t pixel, float closeness, int32_t kind) {
    if (kind == Stage::kSky) return;
    const auto [y, x] = std::div(static_cast<int32_t>(pixel), view.width);
    const F32x4 point = view.to_world.point(view.ray(x + 0.5F, y + 0.5F) / closeness);
    put_flow(pixel, point, point);
  });
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    const Surface& surface = spot.subject.surface;
    F32x4 move = splat(0);
    for (int i = 0; i < 3; ++i)
      move += (surface.next_position(spot.points[i]) - surface.position(spot.points[i])) *
              spot.weights[i];
    put_flow(view.pixel(x, y), spot.position, spot.position + move);
  });
}

std::vector<Rect> part_boxes(const Shot& shot, size_t subject, size_t part_count) {
  std::vector<Rect> boxes(part_count + 1);
  for_each_spot(shot, [&](int32_t x, int32_t y, const Spot& spot) {
    if (&spot.subject != shot.subjects[subject].get()) return;
    for (const size_t part : {size_t{0}, size_t{spot.part()}}) {
      if (part > part_count) continue;
      Rect& box = boxes[part];
      if (box.empty()) box = {x, y, x + 1, y + 1};
      box = {std::min(box.left, x), box.top, std::max(box.right, x + 1), y + 1};
    }
  });
  return boxes;
}

std::vector<uint32_t> mask_runs(const Shot& shot, size_t subject, uint8_t without_part) {
  const Rect window = shot.samples.window();
  std::vector<uint32_t> runs;
  uint32_t end = 0;
  for (int32_t x = window.left; x < window.right; ++x) {
    for (int32_t y = window.top; y < window.bottom; ++y) {
      const auto face = shot.face_of_pixel(x, y);
      if (!face || Shot::subject_of(*face) != subject ||
          shot.spot(*face, x + 0.5F, y + 0.5F).part() == without_part)
        continue;
      const uint32_t at = x * shot.view.height + y;
      if (runs.empty() || at > end) runs.insert(runs.end(), {at - end, 0});
      ++runs.back();
      end = at + 1;
    }
  }
  if (end < shot.view.pixel_count()) runs.push_back(shot.view.pixel_count() - end);
  return runs;
}

}  // namespace marrow::render
