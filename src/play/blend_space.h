#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

using Vec2 = Eigen::Vector2d;

/// Weights, summing to one, whose mean of `points` is `wanted`: over their Delaunay triangles, or
/// between neighbours where they lie on a line. Outside, they give the nearest that can be had.
///
/// With `are_velocities`, they first try for a point in the same direction from zero. The result is
/// then how fast to play, to make up the difference; else it is one.
double blend_weights(std::span<const Vec2> points, const Vec2& wanted, bool are_velocities,
                     std::span<double> weights);

}  // namespace marrow
