#pragma once

#include <optional>

#include "humanoid/footing.h"

namespace marrow {

/// The floor's height along `up`. It is the file's zero, unless feet walk on another level, or the
/// body is below zero or hovers just above it.
double detect_floor(const Footing& footing, const Vec3& up);

/// A floor that rises or falls steadily under a walk.
struct UnevenFloor {
  double rise;  // from its lowest to its highest, in legs
  /// If the whole scene is tilted, as by a camera: the true up, and the floor's height along it.
  std::optional<Vec3> normal;
  double height = 0;
};

std::optional<UnevenFloor> detect_uneven_floor(const Footing& footing, const Vec3& up);

}  // namespace marrow
