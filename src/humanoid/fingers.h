#pragma once

#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// Finds the fingers below `side.hand`: by name, or by place when there are five with no names.
void find_fingers(const Figure& figure, BodySide& side);

}  // namespace marrow
