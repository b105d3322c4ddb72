#include "cozyclay/calibration.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

constexpr double kStillMetres = 1e-9;

/// Returns the longest move.
double move_frame(std::span<Vec3> points, size_t frame, size_t frames, const Affine& matrix) {
  const size_t per_frame = points.size() / frames;
  double longest = 0;
  for (Vec3& point : points.subspan(frame * per_frame, per_frame)) {
    const Vec3 moved = matrix * point;
    const double distance = (moved - point).norm();
    if (std::isfinite(distance)) longest = std::max(longest, distance);
    point = moved;
  }
  return longest;
}

}  // namespace

Displacement calibrate(std::span<Vec3> roots, std::span<Vec3> joints, size_t frames,
                       const Placement& placement) {
  const Affine matrix = placement.matrix();
  Displacement most;
  for (size_t f = 0; f < frames; ++f) {
    const double root = move_frame(roots, f, frames, matrix);
    const double joint = move_frame(joints, f, frames, matrix);
    most.root_metres = std::max(most.root_metres, root);
    most.joint_metres = std::max(most.joint_metres, joint);
    if (std::max(root, joint) > kStillMetres) ++most.moved_frames;
  }
  return most;
}

}  // namespace marrow
