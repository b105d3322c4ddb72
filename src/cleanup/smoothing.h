#pragma once

#include <span>

#include "base/geometry.h"

/// Filters without lag, for the parts of a body that have no sharp events.
namespace marrow {

constexpr double kTorsoSmoothing = 0.2;
// Legs hide behind the body in video, so are the noisiest part.
constexpr double kLegSmoothing = 0.4;

/// Moves each rotation by `strength` toward the midpoint of its neighbours. The ends stay.
void smooth_rotations(std::span<Quat> track, double strength, double fps);

/// Averages horizontal travel, whose jitter is the camera's and not the gait's. Height stays.
void smooth_travel(std::span<Vec3> travel, double fps);

}  // namespace marrow
