#pragma once

#include <array>
#include <cstdint>

#include "render/lanes.h"

/// Colour and CozyClay's lights. Colours in vectors are linear RGB.
namespace marrow::render {

using Rgb = std::array<uint8_t, 3>;  // sRGB

constexpr Rgb rgb_of(uint32_t hex) {
  return {static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
          static_cast<uint8_t>(hex)};
}

/// Converts between sRGB and linear by table.
class Gamma {
 public:
  static const Gamma& tables();

  [[nodiscard]] F32x4 linear(const uint8_t* rgb) const {
    return F32x4{linear_[rgb[0]], linear_[rgb[1]], linear_[rgb[2]], 0};
  }

  [[nodiscard]] Rgb encoded(F32x4 colour) const {
    const F32x4 held = simd::min(splat(1), simd::max(splat(0), colour));
    const I32x4 step = __builtin_convertvector(simd::sqrt(held) * kSteps + 0.5F, I32x4);
    return {encoded_[step[0]], encoded_[step[1]], encoded_[step[2]]};
  }

 private:
  // Indexed by the square root, which is nearly sRGB's curve, these steps miss no byte.
  static constexpr int kSteps = 2047;

  Gamma();

  std::array<float, 256> linear_{};
  std::array<uint8_t, kSteps + 1> encoded_{};
};

struct LightSetting {
  F32x4 to_key{6, 9, 4, 0};  // above the floor, and not straight up
  Rgb key_colour = rgb_of(0xfff8e8);
  float key = 1;         // as a factor on the studio's
  float ambient = 1;     // the same, for all the other lights
  bool is_flat = false;  // colours then show as they are
};

/// A sky light, a key that casts the shadow, a fill and a rim, on matt surfaces.
class Lights {
 public:
  explicit Lights(const LightSetting& setting = {});

  [[nodiscard]] bool is_flat() const { return is_flat_; }
  [[nodiscard]] F32x4 to_key() const { return to_key_; }

  /// `key_share` is how much of the key light arrives.
  [[nodiscard]] F32x4 shade(F32x4 albedo, F32x4 normal, float key_share) const {
    if (is_flat_) return albedo;
    const F32x4 cosines =
        simd::max(F32x4{0, 0, 0, -1}, directions_.direction(normal)) * F32x4{key_share, 1, 1, 1};
    const F32x4 light =
        ambient_ + colours_.direction(cosines) + colours_.origin * splat_lane<3>(cosines);
    return (albedo + kSheen) * light;
  }

 private:
  // Stands for the broad highlight of a rough surface.
  static constexpr float kSheen = 0.012F;

  bool is_flat_;
  F32x4 to_key_;
  simd::Matrix directions_;  // a lane for the key, the fill, the rim and the sky
  simd::Matrix colours_;     // a column for each
  F32x4 ambient_;
};

}  // namespace marrow::render
