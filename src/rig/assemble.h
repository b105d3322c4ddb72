#pragma once

#include <string>
#include <vector>

#include "rig/character.h"

namespace marrow {

/// A mesh as a scene graph holds it, with a skeleton of its own.
struct SceneMesh {
  std::string name;
  SkinnedMesh mesh;  // its skin indices count in the two lists below
  std::vector<int32_t> nodes;
  std::vector<Affine> bind_inverses;  // from the mesh's coordinates to each node's frame
};

/// Merges a scene's meshes, in order, into one character in metres. Weights are normalised, and a
/// node that only repeats its parent, as Mixamo's FBX files have them, is folded onto it.
Character assemble_character(const Bones& nodes, std::vector<SceneMesh> meshes, double root_scale);

}  // namespace marrow
