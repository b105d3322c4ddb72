#pragma once

#include "motion/take.h"

namespace marrow {

/// Scales about the origin, then turns about +Y, then moves.
struct Placement {
  double scale = 1;
  double yaw_degrees = 0;
  Vec3 offset = Vec3::Zero();

  [[nodiscard]] Affine matrix() const;
};

/// Moves the take's root and joints, and turns the root's rotation with them.
void place(Take& take, const Placement& placement);

}  // namespace marrow
