#pragma once

#include <span>
#include <vector>

#include "render/light.h"

namespace marrow::render {

/// Labels count from 1, and go round the palette.
inline std::vector<Rgb> paint(std::span<const uint8_t> labels, std::span<const Rgb> palette) {
  std::vector<Rgb> colours(labels.size());
  for (size_t v = 0; v < labels.size(); ++v) {
    colours[v] = palette[(labels[v] + palette.size() - 1) % palette.size()];
  }
  return colours;
}

}  // namespace marrow::render
