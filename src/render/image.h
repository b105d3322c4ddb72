#pragma once

#include <cstdint>
#include <span>

#include "formats/image.h"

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

}  // namespace marrow::render
