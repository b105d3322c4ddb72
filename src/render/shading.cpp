#include "render/shading.h"

#include <algorithm>

namespace marrow::render {
namespace {

struct Shader {
  const Shot& shot;
  const Lights& lights;
  const ShadowMap& shadow;
  Colouring colouring;
  const Gamma& gamma = Gamma::tables();

  [[nodiscard]] float key_share(F32x4 point, F32x4 normal) const {
    if (dot3(normal, lights.to_key()) <= 0) return 0;
    const Quad points{splat_lane<0>(point), splat_lane<1>(point), splat_lane<2>(point)};
    if (shot.stage.has_box() && shot.stage.shades(points, lights.to_key())[0] != 0) return 0;
    return shadow.light_on(point, normal);
  }

  [[nodiscard]] F32x4 albedo(const Spot& spot, int32_t face, int32_t x, int32_t y) const {
    const Subject& subject = spot.subject;
    if (colouring == Colouring::kMaterials && !subject.materials.is_blank()) {
      const size_t own = Shot::own_face(face);
      std::array<F32x4, 3> weights = pixel_weights(subject.surface, own, shot.view, x, y);
      // Off the face's edge, a map may hold anything.
      for (int i = 0; i < 3; ++i) weights[i] += spot.weights[i] - weights[i][0];
      return subject.materials.albedo(subject.surface, own, weights);
    }
    const std::vector<Rgb>& colours =
        colouring == Colouring::kParts ? subject.shaded_colours : subject.clay_colours;
    F32x4 sum = splat(0);
    for (int i = 0; i < 3; ++i)
      sum += gamma.linear(colours[spot.vertices[i]].data()) * spot.weights[i];
    return sum;
  }

  [[nodiscard]] F32x4 colour(int32_t face, int32_t x, int32_t y) const {
    const Spot spot = shot.spot(face, x + 0.5F, y + 0.5F);
    const F32x4 own = albedo(spot, face, x, y);
    if (lights.is_flat()) return own;
    const F32x4 normal = shot.normal(spot);
    return lights.shade(own, normal, key_share(spot.position, normal));
  }

  /// As a GPU does, it shades each face once a pixel and counts that for all of its samples.
  template <class Add>
  void for_each_face(int32_t x, int32_t y, int drawn, Add add) const {
    const I32x4 faces = shot.samples.faces(x, y);
    while (drawn != 0) {
      const int32_t face = faces[__builtin_ctz(drawn)];
      const int same = lane_bits(faces == face) & drawn;
      add(colour(face, x, y), __builtin_popcount(same));
      drawn &= ~same;
    }
  }

  /// CozyClay's pictures blend samples as light. A browser's canvas blends their sRGB bytes.
  void shade_pixel(int32_t x, int32_t y, int drawn, uint8_t* rgb) const {
    const int undrawn = 4 - __builtin_popcount(drawn);
    if (colouring == Colouring::kMaterials) {
      I32x4 sum = I32x4{rgb[0], rgb[1], rgb[2]} * undrawn + 2;
      for_each_face(x, y, drawn, [&](F32x4 light, int count) {
        const Rgb bytes = gamma.encoded(light);
        sum += I32x4{bytes[0], bytes[1], bytes[2]} * count;
      });
      for (int channel = 0; channel < 3; ++channel) rgb[channel] = sum[channel] / 4;
      return;
    }
    F32x4 sum = gamma.linear(rgb) * static_cast<float>(undrawn);
    for_each_face(x, y, drawn,
                  [&](F32x4 light, int count) { sum += light * static_cast<float>(count); });
    std::ranges::copy(gamma.encoded(sum / 4), rgb);
  }
};

}  // namespace

void shade(const Shot& shot, const Lights& lights, const ShadowMap& shadow, Colouring colouring,
           std::span<uint8_t> image) {
  const Shader shader{shot, lights, shadow, colouring};
  const Rect& window = shot.samples.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      const int drawn = lane_bits(shot.samples.closeness(x, y) > 0);
      if (drawn != 0) shader.shade_pixel(x, y, drawn, &image[shot.view.pixel(x, y) * 3]);
    }
  }
}

}  // namespace marrow::render
