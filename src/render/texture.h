#pragma once

#include <array>
#include <vector>

#include "formats/image.h"
#include "render/lanes.h"

namespace marrow::render {

/// In the order of WRAPS in web/src/render/look.ts.
enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

struct Sampler {
  std::array<Wrap, 2> wraps{};
  bool is_pixelated = false;  // when enlarged
};

/// A pixel on an image whose corners are (0, 0) and (1, 1). Lanes are its centre, the next pixel to
/// the right, and the next one down.
struct Footprint {
  F32x4 u;
  F32x4 v;
};

/// An sRGB image with its mipmaps.
class Texture {
 public:
  /// Of RGBA bytes.
  explicit Texture(Image image);

  [[nodiscard]] float least_alpha() const { return least_alpha_; }

  /// Linear RGB and alpha, filtered within and between levels.
  [[nodiscard]] F32x4 sample(const Footprint& at, const Sampler& sampler) const;

  /// RGB of that size: its middle, scaled to cover it.
  [[nodiscard]] Bytes covering(int32_t width, int32_t height) const;

 private:
  std::vector<Image> levels_;
  float least_alpha_ = 1;
};

}  // namespace marrow::render
