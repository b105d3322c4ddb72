#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/skinned_mesh.h"
#include "render/light.h"

namespace marrow::render {

/// The label of each vertex's heaviest bone.
inline std::vector<uint8_t> label_by_bone(const SkinnedMesh& mesh,
                                          std::span<const uint8_t> bone_labels) {
  std::vector<uint8_t> labels(mesh.vertex_count());
  for (size_t v = 0; v < labels.size(); ++v) {
    const auto weights = std::span(mesh.skin_weights).subspan(v * mesh.influences, mesh.influences);
    const size_t heaviest = std::ranges::max_element(weights) - weights.begin();
    const size_t bone = mesh.skin_indices[v * mesh.influences + heaviest];
    labels[v] = bone < bone_labels.size() ? bone_labels[bone] : 1;
  }
  return labels;
}

/// Labels count from 1, and go round the palette.
inline std::vector<Rgb> paint(std::span<const uint8_t> labels, std::span<const Rgb> palette) {
  std::vector<Rgb> colours(labels.size());
  for (size_t v = 0; v < labels.size(); ++v) {
    colours[v] = palette[(labels[v] + palette.size() - 1) % palette.size()];
  }
  return colours;
}

}  // namespace marrow::render
