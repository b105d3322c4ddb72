#pragma once

#include "model/character.h"

namespace marrow {

/// An FBX's character as CozyClay holds it, which its files count on: each face has its own three
/// vertices, a vertex keeps its four strongest weights, names lose their punctuation,
/// and a skinned mesh's node is no bone. Morphs, colours and materials are left out.
Character as_cozyclay_loads(const Character& character);

}  // namespace marrow
