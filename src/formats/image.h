#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/limits.h"

namespace marrow {

/// Rows from the top, with a pixel's channels side by side.
struct ImageShape {
  size_t width;
  size_t height;
  size_t channels;
  size_t channel_bytes = 1;

  [[nodiscard]] size_t pixel_bytes() const { return channels * channel_bytes; }
  [[nodiscard]] size_t row_bytes() const { return width * pixel_bytes(); }
};

inline void check_image_size(double width, double height) {
  check_limit(width, limits::kImageSide, "the image's width");
  check_limit(height, limits::kImageSide, "the image's height");
  check_limit(width * height, limits::kImagePixels, "the image's pixel count");
}

struct Image {
  ImageShape shape;
  Bytes pixels;
};

/// A PNG, JPEG, TGA or BMP as RGBA, a byte a channel. Fails with `bad-image`.
Image decode_image(ByteView file);

}  // namespace marrow
