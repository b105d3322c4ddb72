#pragma once

#include "base/error.h"
#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// Swaps the limbs of a body, which has all twelve of their joints, so that the left ones are on
/// its left. The roles that are `given` stay.
void settle_sides(const Figure& figure, RoleOverrides given, Humanoid& body, Warnings& warnings);

}  // namespace marrow
