#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// Replaces stretches where the hips turn faster than a body can with the shortest turn between
/// the sound frames around them. Every track turns with the hips, so the pose is kept.
/// `world` has a track of world rotations for each joint, empty for those not in use.
/// Returns how many frames changed.
size_t repair_spins(std::span<std::vector<Quat>> world, size_t hips, double fps);

}  // namespace marrow
