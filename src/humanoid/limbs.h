#pragma once

#include <optional>

#include "base/error.h"
#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// Finds the three joints of each arm and leg: two mirrored pairs of long two-bone chains, a torso
/// apart. Shape decides and names only tip the balance. With one pair alone, that pair is set.
Humanoid find_limbs(const Figure& figure, Warnings& warnings);

/// From between the hip joints to between the shoulder joints.
Vec3 torso_vector(const Humanoid& body, const Pose& pose);

/// From the right hip joint to the left one.
Vec3 hip_line(const Humanoid& body, const Pose& pose);
Vec3 shoulder_line(const Humanoid& body, const Pose& pose);

}  // namespace marrow
