#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/character.h"

namespace marrow {

/// Four of each vertex's influences, as glTF stores them.
struct InfluenceSet {
  std::vector<uint16_t> joints;
  std::vector<float> weights;
};

/// The faces of one part that share a material, with each of their vertices once.
struct Primitive {
  uint32_t part;
  uint32_t material;
  SkinnedMesh mesh;  // with no influences of its own
  std::vector<InfluenceSet> influences;
  std::vector<std::vector<float>> morphs;  // xyz for each vertex, for each of the part's morphs
};

/// A character in the form that glTF has. A rigid part has no influences, and is in its bone's
/// frame.
struct SplitCharacter {
  std::vector<Primitive> primitives;
  std::vector<int32_t> joints;  // the bones of the skin, which the influences count in
};

SplitCharacter split_primitives(const Character& character);

/// The least and the greatest of flat xyz.
Eigen::AlignedBox3d bounds_of(std::span<const float> points);

}  // namespace marrow
