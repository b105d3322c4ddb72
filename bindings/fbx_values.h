#pragma once

#include "fbx/take.h"
#include "model/material.h"
#include "values.h"

/// What FBX's reader and writer share. web/src/core/raw-types.ts gives the shapes.
namespace marrow::js {

Material read_material(Value material);
Value new_material(const Material& material);

fbx::Take read_fbx_take(Value take);
Value new_fbx_take(const fbx::Take& take);

}  // namespace marrow::js
