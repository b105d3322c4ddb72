#pragma once

#include <span>
#include <vector>

#include "render/light.h"
#include "render/shadow.h"
#include "render/stage.h"

namespace marrow::render {

/// All of a picture but its subjects.
struct Setting {
  Stage stage;
  std::shared_ptr<const Texture> sky;  // fixed to the picture; one texel for a plain colour
  Rgb floor_colour;
  Lights lights;
};

/// The stage as one camera sees it, drawn once for all of that camera's frames.
class Plate {
 public:
  /// `sky` is RGB of the view's size.
  Plate(const Setting& setting, const View& view, std::span<const uint8_t> sky);

  /// RGB.
  [[nodiscard]] std::span<const uint8_t> pixels() const { return lit_; }

  /// The same with a surface's shadow on it.
  void draw(const View& view, const ShadowMap& shadow, std::span<uint8_t> out) const;

 private:
  std::vector<uint8_t> lit_;
  std::vector<uint8_t> unlit_;  // with no key light
  std::vector<float> depths_;   // NaN for the sky, and three spare; none with no stage
};

}  // namespace marrow::render
