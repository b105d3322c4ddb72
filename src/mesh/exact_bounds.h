#pragma once

#include "mesh/skin.h"

namespace marrow {

/// Measures a posed skin by skinning only the patches that reach past the answer so far.
class BoundsFinder {
 public:
  struct Result {
    Bounds box;    // inside out for a skin with no vertices
    float radius;  // of the smallest sphere about the box's centre
  };

  explicit BoundsFinder(const Skin& skin) : reaches_(skin.patches().size()) {}

  Result measure(Skin& skin, Palette palette);

 private:
  Bounds find_box(Skin& skin, Palette palette);
  float find_radius(Skin& skin, Palette palette, simd::F32x4 centre);

  std::vector<Bounds> reaches_;  // one for each patch
};

}  // namespace marrow
