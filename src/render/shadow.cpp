#include "render/shadow.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace marrow::render {
namespace {

// For a person this makes a pixel of about 1.3 cm, as in CozyClay's own map.
constexpr float kPixelsAcrossRestPose = 200;
constexpr float kMostPixelsAcross = 512;
constexpr float kBorderPixels = 2;
constexpr float kNormalBiasPixels = 2;
constexpr float kHeightBiasPixels = 1;

simd::Matrix light_axes(F32x4 z) {
  const F32x4 x = unit3(cross3(F32x4{0, 1, 0, 0}, z));
  const F32x4 y = cross3(z, x);
  const auto column = [&](int i) { return F32x4{x[i], y[i], z[i], 0}; };
  return {column(0), column(1), column(2), splat(0)};
}

}  // namespace

void ShadowMap::draw(Subjects subjects, F32x4 to_light) {
  const simd::Matrix axes = light_axes(to_light);
  F32x4 low = splat(std::numeric_limits<float>::max());
  F32x4 high = -low;
  float rest_size = 0;
  for (const auto& subject : subjects) {
    const Surface& surface = subject->surface;
    rest_size = std::max(rest_size, surface.rest_size());
    for (size_t p = 0; p < surface.point_count(); ++p) {
      const F32x4 point = axes.direction(surface.position(p));
      if (!is_finite3(point)) continue;
      low = simd::min(low, point);
      high = simd::max(high, point);
    }
  }
  const F32x4 size = high - low;
  const float across = kMostPixelsAcross * (subjects.size() > 1 ? 2 : 1);
  // The grid stays put from frame to frame, or the shadow's edge would crawl.
  const float scale =
      std::min(kPixelsAcrossRestPose / rest_size, across / std::max(size[0], size[1]));
  const F32x4 origin = kBorderPixels - __builtin_elementwise_floor(low * scale);
  to_map_ = {axes.x * scale, axes.y * scale, axes.z * scale, origin};
  const F32x4 end = high * scale + origin + kBorderPixels;
  const F32x4 most = F32x4{1, 1, kGuardPixels, kGuardPixels} * (2 * across);
  if (!(scale > 0) || lane_bits((end > 0) & (end < most)) % 8 != 7) {
    samples_.clear({}, false);
    return;
  }

  samples_.clear({0, 0, static_cast<int32_t>(end[0]) + 1, static_cast<int32_t>(end[1]) + 1}, false);
  for (const auto& subject : subjects) {
    const Surface& surface = subject->surface;
    corners_.resize(surface.point_count());
    for (size_t p = 0; p < corners_.size(); ++p) {
      const F32x4 place = to_map_.point(surface.position(p));
      const bool is_on_map = lane_bits((place > 0) & (place < most)) % 8 == 7;
      corners_[p] = is_on_map ? snap(place) : Corner{.unplaced = 1};
    }
    samples_.fill(corners_, subject->materials.shadow_faces(surface));
  }
}

float ShadowMap::light_at(F32x4 place) const {
  const float u = place[0] - 0.5F;
  const float v = place[1] - 0.5F;
  const Rect& window = samples_.window();
  if (!(u >= 0 && v >= 0 && u < window.right - 1 && v < window.bottom - 1)) return 1;
  const auto x = static_cast<int32_t>(u);
  const auto y = static_cast<int32_t>(v);
  const F32x4 height = simd::max(splat(0), splat_lane<2>(place) + kHeightBiasPixels);
  const auto blocked = [&](int32_t at_x, int32_t at_y) {
    return static_cast<float>(lane_count(samples_.closeness(at_x, at_y) > height));
  };
  const auto row = [&](int32_t at_y) {
    return blocked(x, at_y) * (x + 1 - u) + blocked(x + 1, at_y) * (u - x);
  };
  return 1 - (row(y) * (y + 1 - v) + row(y + 1) * (v - y)) / 4;
}

float ShadowMap::light_on(F32x4 point, F32x4 normal) const {
  return light_at(to_map_.point(point) + unit3(to_map_.direction(normal)) * kNormalBiasPixels);
}

}  // namespace marrow::render
