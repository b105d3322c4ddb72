#pragma once

#include "ik/objective.h"
#include "ik/tree_factor.h"

namespace marrow::ik {

/// Levenberg-Marquardt within the limits, from `pose`. It leaves the objective evaluated there.
Outcome descend(Objective& objective, TreeFactor& factor, const SolverOptions& options, Pose& pose);

}  // namespace marrow::ik
