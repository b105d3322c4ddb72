#pragma once

#include "model/character.h"

namespace marrow {

/// See Bones::boxes. A bone that only shares in some vertices has a box round its own joint.
std::vector<Box3> bone_boxes(const Character& character);

}  // namespace marrow
