#pragma once

#include <cstdint>
#include <span>

#include "base/geometry.h"

/// Batched kinematics over flat arrays. Rotations are frames x joints row-major 3x3 matrices and
/// positions frames x joints x 3. The caller has checked `parents` and the lengths.
namespace marrow {

/// `global` may be the same array as `local`.
void to_global_rotations(std::span<const int32_t> parents, std::span<const double> local,
                         std::span<double> global);

/// `local` may be the same array as `global`.
void to_local_rotations(std::span<const int32_t> parents, std::span<const double> global,
                        std::span<double> local);

/// Places each joint at its offset from its parent. With `root_positions` (frames x 3) the first
/// joint goes there instead; without, and for any further root, the offset is the position.
void place_joints(std::span<const int32_t> parents, std::span<const Vec3> offsets,
                  std::span<const double> global, std::span<const double> root_positions,
                  std::span<double> positions);

/// The inverse of place_joints for one frame. Roots get a zero offset.
void derive_offsets(std::span<const int32_t> parents, std::span<const double> global,
                    std::span<const Vec3> positions, std::span<Vec3> offsets);

/// Multiplies each offset by its joint's factor. Fails unless the factors are positive and finite.
void scale_bones(std::span<Vec3> offsets, std::span<const double> factors);

}  // namespace marrow
