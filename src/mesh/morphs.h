#pragma once

#include "mesh/skin.h"
#include "model/character.h"

namespace marrow {

/// The vertices that a morph target moves at full weight.
struct MorphTarget {
  struct Move {
    simd::F32x4 offset;
    uint32_t index;
  };

  /// `values` has xyz for every vertex: offsets, or positions when `base` is not empty.
  static MorphTarget from_dense(std::span<const float> values, std::span<const float> base);

  std::vector<Move> moves;
};

std::vector<MorphTarget> morph_targets(const Character& character);

/// A number for each vertex, equal where every target moves vertices alike.
std::vector<uint32_t> morph_classes(std::span<const MorphTarget> targets, size_t vertex_count);

/// Reshapes the rest positions of a skin that was welded with the targets' morph_classes.
class Morphs {
 public:
  Morphs(std::vector<MorphTarget> targets, const Skin& skin);

  /// One weight for each target. Costs nothing when they are as they were.
  void apply(std::span<const float> weights, Skin& skin);

 private:
  std::vector<MorphTarget> targets_;  // their indices count points
  std::vector<float> weights_;
  std::vector<float> unmorphed_;
  std::vector<uint32_t> moved_patches_;
};

}  // namespace marrow
