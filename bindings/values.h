#pragma once

#include "arrays.h"
#include "formats/ndarray.h"
#include "motion/clip.h"
#include "motion/placement.h"
#include "motion/take.h"
#include "rig/character.h"

/// The data model as JavaScript's plain objects. web/src/core/types.ts gives their shapes.
namespace marrow::js {

Clip read_clip(Value clip);
Value new_clip(const Clip& clip);

Take read_take_value(Value take);
Value new_take(const Take& take);

Placement read_placement(Value placement);

/// `{kind, itemSize, shape, bytes}`, which the TypeScript side turns to and from typed arrays.
NdArray read_raw_array(Value raw);
Value new_raw_array(const NdArray& array);

SkinnedMesh read_mesh(Value mesh);
Bones read_bones(Value bones);
Character read_character(Value character);
Value new_character(const Character& character);

}  // namespace marrow::js
