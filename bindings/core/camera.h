#pragma once

#include "arrays.h"
#include "camera/boxes.h"
#include "camera/framing.h"

namespace marrow::js {

/// From `{R, kx, ky}`.
SupportFinder read_support_finder(Value view);
Value new_support(const SupportFinder& finder);

Box read_box(Value box);

}  // namespace marrow::js
