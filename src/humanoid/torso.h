#pragma once

#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// Finds the head, hips, spine, neck and collars of a body whose limbs are known. The limbs need
/// not hang from them. The hips stay kNoJoint if no joint can be them.
void find_torso(const Figure& figure, RoleOverrides given, Humanoid& body);

}  // namespace marrow
