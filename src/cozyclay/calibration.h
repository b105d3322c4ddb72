#pragma once

#include <cstddef>
#include <span>

#include "cozyclay/take.h"
#include "model/placement.h"

namespace marrow {

/// How far a calibration moved a take. Points that are not finite do not count.
struct Displacement {
  double root_metres = 0;
  double joint_metres = 0;
  size_t moved_frames = 0;
};

/// CozyClay's scene calibration, which unlike `place` leaves rotations alone. Each span holds the
/// same number of points for every frame, which may be none.
Displacement calibrate(std::span<Vec3> roots, std::span<Vec3> joints, size_t frames,
                       const Placement& placement);

}  // namespace marrow
