#pragma once

#include <vector>

#include "render/samples.h"
#include "render/surface.h"
#include "render/view.h"

namespace marrow::render {

/// Draws a surface in perspective, clipped at the near plane. Closeness is one over depth.
class Projector {
 public:
  /// The surface is up to date.
  void draw(const Surface& surface, const View& view, bool with_faces, Samples& samples);

 private:
  std::vector<Corner> corners_;
};

}  // namespace marrow::render
