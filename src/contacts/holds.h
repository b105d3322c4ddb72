#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// A part that should stay put, in one pose.
struct HeldStep {
  double weight = 0;
  Vec3 own = Vec3::Zero();        // how far it has gone over the ground since the pose before
  Vec3 performed = Vec3::Zero();  // and how far the performer's has
};

/// For each pose, the least shift along the floor that leaves the part sliding no more than the
/// performer's. With `repeats`, the first pose follows the last.
std::vector<Vec3> shifts_that_hold(std::span<const HeldStep> steps, bool repeats);

/// What a smooth correction leaves of those: a planted foot's tremble. It is zero at the ends.
std::vector<Vec3> shifts_that_steady(std::span<const HeldStep> steps, double fps);

}  // namespace marrow
