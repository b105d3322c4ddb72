#pragma once

#include "cozyclay/posing.h"

namespace marrow {

/// Each bone's offset from its joint in rig units, on the skeleton that the take was made for.
std::array<Vec3, cskel27::kJointCount> bone_offsets(const CozyClayPosing& posing,
                                                    std::span<const float> bone_scale);

}  // namespace marrow
