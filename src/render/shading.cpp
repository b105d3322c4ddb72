#include "render/shading.h"

#include <algorithm>

namespace marrow::render {
namespace {

struct Shader {
  const Shot& shot;
  const ShadowMap& shadow;
  std::span<const Rgb> colours;
  const Gamma& gamma = Gamma::tables();
  const Lights& lights = Lights::studio();

  [[nodiscard]] float key_share(F32x4 point, F32x4 normal) const {
    if (dot3(normal, lights.to_key()) <= 0) return 0;
    const Quad points{splat_lane<0>(point), splat_lane<1>(point), splat_lane<2>(point)};
    if (shot.stage.has_box() && shot.stage.shades(points, lights.to_key())[0] != 0) return 0;
    return shadow.light_on(point, normal);
  }

  [[nodiscard]] F32x4 colour(const Spot& spot) const {
    F32x4 albedo = splat(0);
    for (int i = 0; i < 3; ++i) {
      albedo += gamma.linear(colours[spot.vertices[i]].data()) * spot.weights[i];
    }
    const F32x4 normal = shot.normal(spot);
    return lights.shade(albedo, normal, key_share(spot.position, normal));
  }

  /// As a GPU does, it shades each face once a pixel and counts that for all of its samples.
  void shade_pixel(int32_t x, int32_t y, int drawn, uint8_t* rgb) const {
    const I32x4 faces = shot.samples.faces(x, y);
    F32x4 sum = gamma.linear(rgb) * static_cast<float>(4 - __builtin_popcount(drawn));
    while (drawn != 0) {
      const int32_t face = faces[__builtin_ctz(drawn)];
      const int same = lane_bits(faces == face) & drawn;
      sum += colour(shot.spot(face, x + 0.5F, y + 0.5F)) *
             static_cast<float>(__builtin_popcount(same));
      drawn &= ~same;
    }
    std::ranges::copy(gamma.encoded(sum / 4), rgb);
  }
};

}  // namespace

void shade(const Shot& shot, const ShadowMap& shadow, std::span<const Rgb> colours,
           std::span<uint8_t> image) {
  const Shader shader{shot, shadow, colours};
  const Rect& window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      const int drawn = lane_bits(shot.samples.closeness(x, y) > 0);
      if (drawn != 0) shader.shade_pixel(x, y, drawn, &image[shot.view.pixel(x, y) * 3]);
    }
  }
}

}  // namespace marrow::render
