#pragma once

#include "cozyclay/posing.h"

namespace marrow {

/// The inverse of posing, for the hips alone: the anchored root, in a take's metres, that puts them
/// where they now are. Both matrices are in the same frame, such as the world's.
Vec3 root_of_pose(const CozyClayPosing& posing, const Affine& rig, const Affine& hips);

}  // namespace marrow
