#pragma once

#include <span>
#include <vector>

#include "model/character.h"

namespace marrow::render {

/// What a mesh that rides on one bone is, by the part of the body there.
enum class Carries : uint8_t {
  kItself,  // as eyes, a hat or a shoe do
  kWorn,    // a prop, if that part has a skin of its own
  kHeld,    // the same, or if it is too long for a hand
};

struct PropRule {
  std::vector<Carries> by_label;  // none where nothing is a prop
  uint8_t label;
  double leg_metres;
};

/// For each vertex, the label of its heaviest bone, or else a prop's.
std::vector<uint8_t> label_vertices(const Character& character,
                                    std::span<const uint8_t> bone_labels, const PropRule& props);

}  // namespace marrow::render
