#pragma once

#include "cozyclay/take.h"
#include "model/placement.h"

namespace marrow {

/// Moves the take's root and joints, and turns the root's rotation with them.
void place(Take& take, const Placement& placement);

/// Joints are rebuilt by FK, which keeps bone lengths, when the take's own joints agree with FK on
/// cskel27's bones. Otherwise the joints are the authority, and blend linearly.
Take retime(const Take& take, double fps);

}  // namespace marrow
