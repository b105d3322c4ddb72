#pragma once

#include "model/character.h"

namespace marrow {

/// An FBX's character as CozyClay holds it: a vertex keeps its four strongest weights, names lose
/// their punctuation, and a skinned mesh's node is no bone. Morphs and materials are left out.
/// With `splits_corners`, each face has its own three vertices, which CozyClay's files count on.
Character as_cozyclay_loads(const Character& character, bool splits_corners);

}  // namespace marrow
