#pragma once

#include <cstdint>
#include <vector>

#include "ik/spatial.h"

namespace marrow::ik {

/// One unknown's row of the Gauss-Newton system H step = gradient. Off the diagonal, H is zero but
/// between an unknown and its ancestors, where it is the ancestor's twist dot the other's wrench.
struct Row {
  Spatial twist;   // how a unit of the unknown moves all that it carries
  Spatial wrench;  // the weighted sum of those keypoints' motions
  double diagonal;
  double gradient;

  /// The diagonal's gain for each unit of damping.
  [[nodiscard]] double damping_scale() const { return std::max(diagonal, 1.0); }
};

/// The unknowns are a free root's three moves and three turns, then the DOFs. Each follows its
/// parent, which is -1 for none.
struct NormalEquations {
  std::vector<int32_t> parents;
  std::vector<Row> rows;
};

}  // namespace marrow::ik
