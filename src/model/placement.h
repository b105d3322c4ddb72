#pragma once

#include "base/geometry.h"

namespace marrow {

/// Scales about the origin, then turns about +Y, then moves.
struct Placement {
  double scale = 1;
  double yaw_degrees = 0;
  Vec3 offset = Vec3::Zero();

  [[nodiscard]] Affine matrix() const;
};

}  // namespace marrow
