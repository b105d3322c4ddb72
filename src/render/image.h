#pragma once

#include <cstdint>
#include <span>

#include "base/error.h"
#include "base/limits.h"

namespace marrow::render {

/// Pixels from (left, top) up to, but not including, (right, bottom).
struct Rect {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;

  [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
  [[nodiscard]] bool holds(int32_t x, int32_t y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
};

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

}  // namespace marrow::render
