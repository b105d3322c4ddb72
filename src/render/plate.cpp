#include "render/plate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace marrow::render {
namespace {

constexpr Rgb kBoxColour = rgb_of(0xc2c6c8);
constexpr float kLineMetres = 0.02F;  // of the floor's grid, which has a line each metre
constexpr float kLineDarkening = 0.2F;
constexpr float kFogStartMetres = 55;
constexpr float kFogEndMetres = 95;

F32x4 bytes_of(const Rgb& colour) {
  return __builtin_convertvector(I32x4{colour[0], colour[1], colour[2], 0}, F32x4);
}

void put(F32x4 bytes, uint8_t* rgb) {
  const I32x4 whole = __builtin_convertvector(bytes + 0.5F, I32x4);
  for (int channel = 0; channel < 3; ++channel) rgb[channel] = static_cast<uint8_t>(whole[channel]);
}

/// The share of the stretch from `at - reach` to `at + reach` that lies on the grid's lines.
F32x4 line_share(F32x4 at, F32x4 reach) {
  const auto line_length_to = [](F32x4 end) {
    const F32x4 whole = __builtin_elementwise_floor(end);
    return whole * kLineMetres + simd::min(splat(kLineMetres), end - whole);
  };
  const F32x4 centre = at - __builtin_elementwise_floor(at) + kLineMetres / 2;
  const F32x4 half = simd::max(splat(1e-4F), reach);
  const F32x4 share = (line_length_to(centre + half) - line_length_to(centre - half)) / (2 * half);
  return simd::min(splat(1), simd::max(splat(0), share));
}

/// How much the grid darkens four points of the floor, each averaged over half a pixel.
F32x4 grid_tone(const View& view, const Quad& rays, const Quad& points, F32x4 depth) {
  const auto reach = [&](F32x4 ray, int axis) {
    const auto across = [&](F32x4 step) { return simd::abs(step[axis] - ray / rays.y * step[1]); };
    return depth * (across(view.to_world.x / view.fx) + across(view.to_world.y / view.fy)) / 4;
  };
  return 1 - kLineDarkening * simd::max(line_share(points.x, reach(rays.x, 0)),
                                        line_share(points.z, reach(rays.z, 2)));
}

/// Each kind of surface with and without the key light, in sRGB bytes.
struct Swatches {
  explicit Swatches(const Setting& setting) {
    const Gamma& gamma = Gamma::tables();
    for (int32_t kind = Stage::kFloor; kind < Stage::kKinds; ++kind) {
      const F32x4 albedo =
          gamma.linear((kind == Stage::kFloor ? setting.floor_colour : kBoxColour).data());
      const F32x4 normal = setting.stage.normal(kind);
      lit[kind] = bytes_of(gamma.encoded(setting.lights.shade(albedo, normal, 1)));
      unlit[kind] = bytes_of(gamma.encoded(setting.lights.shade(albedo, normal, 0)));
    }
  }

  std::array<F32x4, Stage::kKinds> lit{};
  std::array<F32x4, Stage::kKinds> unlit{};
};

}  // namespace

Plate::Plate(const Setting& setting, const View& view, std::span<const uint8_t> sky)
    : lit_(sky.begin(), sky.end()) {
  const Stage& stage = setting.stage;
  if (stage.is_empty()) return;
  unlit_.resize(lit_.size());
  depths_.assign(view.pixel_count() + 3, std::numeric_limits<float>::quiet_NaN());
  Swatches swatches(setting);
  const F32x4 eye = view.to_world.origin;
  for (int32_t y = 0; y < view.height; ++y) {
    for (int32_t x = 0; x < view.width; ++x) {
      const size_t pixel = view.pixel(x, y);
      const Quad rays = Stage::rays(view, x, y);
      const Stage::Hits hits = stage.trace(view, rays);
      if (lane_bits(hits.kind != Stage::kSky) == 0) continue;
      swatches.lit[Stage::kSky] = swatches.unlit[Stage::kSky] =
          bytes_of({sky[pixel * 3], sky[pixel * 3 + 1], sky[pixel * 3 + 2]});
      const F32x4 depth = 1 / hits.closeness;
      const Quad points{eye[0] + rays.x * depth, eye[1] + rays.y * depth, eye[2] + rays.z * depth};
      const I32x4 on_floor = hits.kind == Stage::kFloor;
      const I32x4 behind_box = on_floor & stage.shades(points, setting.lights.to_key());
      const F32x4 haze = (depth - kFogStartMetres) / (kFogEndMetres - kFogStartMetres);
      const F32x4 fog = on_floor ? simd::min(splat(1), simd::max(splat(0), haze)) : splat(0);
      const F32x4 tone = (on_floor ? grid_tone(view, rays, points, depth) : splat(1)) * (1 - fog);
      F32x4 lit = swatches.lit[Stage::kSky] * (fog[0] + fog[1] + fog[2] + fog[3]);
      F32x4 unlit = lit;
      for (int s = 0; s < 4; ++s) {
        lit += (behind_box[s] != 0 ? swatches.unlit : swatches.lit)[hits.kind[s]] * tone[s];
        unlit += swatches.unlit[hits.kind[s]] * tone[s];
      }
      put(lit / 4, &lit_[pixel * 3]);
      put(unlit / 4, &unlit_[pixel * 3]);
      const bool is_flat = lane_bits(hits.kind == hits.kind[0]) == 15;
      depths_[pixel] = is_flat ? 4 / (dot3(hits.closeness, splat(1)) + hits.closeness[3])
                               : 1 / __builtin_reduce_max(hits.closeness);
    }
  }
}

void Plate::draw(const View& view, const ShadowMap& shadow, std::span<uint8_t> out) const {
  std::ranges::copy(lit_, out.begin());
  if (depths_.empty() || shadow.window().empty()) return;
  const simd::Matrix to_map = shadow.to_map() * view.to_world;
  const auto right = static_cast<float>(shadow.window().right);
  const auto bottom = static_cast<float>(shadow.window().bottom);
  const F32x4 step = to_map.x / view.fx;
  for (int32_t y = 0; y < view.height; ++y) {
    const F32x4 first_ray = to_map.direction(view.ray(0.5F, y + 0.5F));
    for (int32_t x = 0; x < view.width; x += 4) {
      const F32x4 columns = __builtin_convertvector(x + I32x4{0, 1, 2, 3}, F32x4);
      const F32x4 depth = simd::load(&depths_[view.pixel(x, y)]);
      const auto along = [&](int axis) {
        return to_map.origin[axis] + (first_ray[axis] + columns * step[axis]) * depth;
      };
      const F32x4 u = along(0);
      const F32x4 v = along(1);
      const I32x4 on_map = (u > 0) & (u < right) & (v > 0) & (v < bottom) &
                           (columns < static_cast<float>(view.width));
      for (int lanes = lane_bits(on_map); lanes != 0; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const float light = shadow.light_at(F32x4{u[lane], v[lane], along(2)[lane], 0});
        const size_t first = view.pixel(x + lane, y) * 3;
        for (size_t i = first; light < 1 && i < first + 3; ++i) {
          out[i] = static_cast<uint8_t>(std::lrint(unlit_[i] + (lit_[i] - unlit_[i]) * light));
        }
      }
    }
  }
}

}  // namespace marrow::render
