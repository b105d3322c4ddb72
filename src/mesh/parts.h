#pragma once

#include <vector>

#include "model/character.h"

/// A character's parts as the meshes of a scene again.
namespace marrow {

/// Whether a part is a node's own mesh and moves with that node alone, so needs no skin.
bool is_rigid(const Character& character, const MeshPart& part);

/// For each bone, whether a part that needs a skin has weight on it.
std::vector<bool> skinning_bones(const Character& character);

/// For each bone, whether it is a part's own node and nothing more: it bends no skin, and has
/// only such nodes below it.
std::vector<bool> mesh_only_bones(const Character& character);

}  // namespace marrow
