#include "import/texture.h"

#include <algorithm>

#include "formats/png.h"

namespace marrow {
namespace {

constexpr size_t kAlpha = 3;
constexpr uint8_t kOpaque = 255;

bool has_alpha(const Image& image) {
  for (size_t i = kAlpha; i < image.pixels.size(); i += 4) {
    if (image.pixels[i] != kOpaque) return true;
  }
  return false;
}

/// The pixel that lies where (x, y) does in an image of another size.
const uint8_t* nearest_pixel(const Image& image, size_t x, size_t y, const ImageShape& other) {
  const ImageShape& own = image.shape;
  return &image.pixels[(y * own.height / other.height * own.width + x * own.width / other.width) *
                       4];
}

}  // namespace

Bytes texture_as_png(ByteView colour, ByteView opacity) {
  const Image base = colour.empty() ? Image{{1, 1, 4}, Bytes(4, kOpaque)} : decode_image(colour);
  if (opacity.empty()) return encode_png(base.shape, base.pixels);
  const Image mask = decode_image(opacity);
  const bool by_alpha = has_alpha(mask);
  const ImageShape shape = base.pixels.size() >= mask.pixels.size() ? base.shape : mask.shape;
  Bytes pixels(shape.row_bytes() * shape.height);
  for (size_t y = 0; y < shape.height; ++y) {
    for (size_t x = 0; x < shape.width; ++x) {
      uint8_t* out = &pixels[(y * shape.width + x) * 4];
      std::copy_n(nearest_pixel(base, x, y, shape), kAlpha, out);
      const uint8_t* share = nearest_pixel(mask, x, y, shape);
      out[kAlpha] = by_alpha ? share[kAlpha] : (share[0] + share[1] + share[2]) / 3;
    }
  }
  return encode_png(shape, pixels);
}

}  // namespace marrow
