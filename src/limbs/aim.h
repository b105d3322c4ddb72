#pragma once

#include "base/geometry.h"

namespace marrow {

/// Turns an anatomical frame the shortest way, so that its bone runs along `bone`.
void aim_bone(Quat& frame, const Vec3& bone);

/// Rolls a limb's upper frame, so that a clearly bent limb bends about its hinge.
void roll_onto_hinge(Quat& upper, const Vec3& lower_bone);

}  // namespace marrow
