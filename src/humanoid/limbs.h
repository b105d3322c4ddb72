#pragma once

#include <array>
#include <optional>

#include "base/error.h"
#include "humanoid/chains.h"

namespace marrow {

using LimbPair = std::array<Chain, 2>;

/// Finds two mirrored pairs of chains, a torso apart: by LimbKind, with the sides in either order.
/// Where there is no body, a pair whose names say what it is may be given alone. Warns where
/// other joints would do nearly as well.
std::array<std::optional<LimbPair>, 2> find_limbs(const Figure& figure, RoleOverrides given,
                                                  Warnings& warnings);

/// From between the hip joints to between the shoulder joints.
Vec3 torso_vector(const Humanoid& body, const Pose& pose);

/// From the right hip joint to the left one.
Vec3 hip_line(const Humanoid& body, const Pose& pose);
Vec3 shoulder_line(const Humanoid& body, const Pose& pose);

}  // namespace marrow
