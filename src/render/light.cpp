#include "render/light.h"

#include <cmath>
#include <numbers>

namespace marrow::render {

Gamma::Gamma() {
  for (size_t i = 0; i < linear_.size(); ++i) {
    const double value = static_cast<double>(i) / 255;
    linear_[i] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  for (size_t i = 0; i < encoded_.size(); ++i) {
    const double value = std::pow(static_cast<double>(i) / kSteps, 2);
    const double encoded =
        value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    encoded_[i] = static_cast<uint8_t>(std::lround(encoded * 255));
  }
}

const Gamma& Gamma::tables() {
  static const Gamma gamma;
  return gamma;
}

Lights::Lights(const LightSetting& setting)
    : is_flat_(setting.is_flat), to_key_(unit3(setting.to_key)) {
  const auto beam = [](const Rgb& colour, float intensity) {
    return Gamma::tables().linear(colour.data()) * (intensity / std::numbers::pi_v<float>);
  };
  const auto light = [&](uint32_t hex, float intensity) {
    return beam(rgb_of(hex), intensity * setting.ambient);
  };
  const F32x4 to_fill = unit3(F32x4{-6, 4, -4, 0});
  const F32x4 to_rim = unit3(F32x4{2, 3, 9, 0});
  const auto axis = [&](int i) {
    return F32x4{to_key_[i], to_fill[i], to_rim[i], i == 1 ? 1.0F : 0.0F};
  };
  directions_ = {axis(0), axis(1), axis(2), splat(0)};
  const F32x4 sky = light(0xfffdf6, 0.9F);
  const F32x4 ground = light(0xd8d0c3, 0.9F);
  colours_ = {beam(setting.key_colour, 1.12F * setting.key), light(0xdff6f7, 0.36F),
              light(0xffffff, 0.22F), (sky - ground) / 2};
  ambient_ = light(0xffffff, 0.18F) + (sky + ground) / 2;
}

}  // namespace marrow::render
