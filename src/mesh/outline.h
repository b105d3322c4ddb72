#pragma once

#include "model/character.h"

namespace marrow {

struct Outline {
  SkinnedMesh points;
  /// Those from here on are of parts that are wholly on one bone, as props are.
  size_t first_rigid = 0;
};

/// The few vertices that stand out on each bone, with their four main weights, the largest first.
/// In any pose the mesh reaches little further in any direction than they do. Each is given at
/// rest, in its first bone's frame.
///
/// The outline's bones are the character's `listed` ones, where kNoJoint is one that it lacks. Any
/// other counts as the nearest listed one above it.
Outline outline_of(const Character& character, std::span<const int32_t> listed);

}  // namespace marrow
