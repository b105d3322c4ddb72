#pragma once

#include "arrays.h"
#include "base/ndarray.h"
#include "cozyclay/take.h"
#include "humanoid/clip_analysis.h"
#include "model/character.h"
#include "model/clip.h"
#include "model/placement.h"
#include "retarget/target.h"

/// The data model as JavaScript's plain objects. web/src/core/types.ts gives their shapes.
namespace marrow::js {

/// A fault fails with `code`.
Skeleton read_skeleton(Value skeleton, const char* code);
Value new_skeleton(const Skeleton& skeleton);

Clip read_clip(Value clip);
/// See to_world_axes.
Clip read_world_clip(Value clip);
Value new_clip(const Clip& clip);

Take read_take_value(Value take);
Value new_take(const Take& take);

Placement read_placement(Value placement);

/// `{kind, itemSize, shape, bytes}`, which the TypeScript side turns to and from typed arrays.
NdArray read_raw_array(Value raw);
Value new_raw_array(const NdArray& array);

SkinnedMesh read_mesh(Value mesh);
Value new_mesh(const SkinnedMesh& mesh);
Bones read_bones(Value bones);
Value skeleton_of_bones(Value bones);
Character read_character(Value character);
Value new_character(const Character& character);
SourceHints read_hints(Value hints);
Target read_target(Value target);

std::optional<double> optional_number(Value object, const char* key);
Value new_optional_number(const std::optional<double>& value);

}  // namespace marrow::js
