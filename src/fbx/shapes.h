#pragma once

#include <span>
#include <vector>

#include "fbx/document.h"
#include "model/character.h"

namespace marrow::fbx {

/// A blend shape channel, as morphs. The first is its full shape, and has the channel's own
/// weight. Each further one is an in-between: what that shape adds to the straight way there.
struct ShapeChannel {
  const Object* object;
  double saved_percent;
  size_t first_morph;
  /// The weight at which each of those shapes is reached.
  std::vector<double> stops;

  [[nodiscard]] double weight_of(size_t shape, double percent) const;
};

/// Appends a mesh's morphs to `morphs`. A channel's `first_morph` counts in that list.
std::vector<ShapeChannel> read_shapes(const Document& document, const Object& geometry,
                                      std::span<const uint32_t> first_vertices,
                                      std::vector<BlendShape>& morphs);

}  // namespace marrow::fbx
