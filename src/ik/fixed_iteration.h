#pragma once

#include "ik/objective.h"

namespace marrow::ik {

/// QuickIK's iteration. `visit` sees the objective after each step. The factor is a parameter so
/// that the benchmark can put a dense one in its place.
template <class Factor, class Visit>
Outcome iterate_fixed(Objective& objective, Factor& factor, const SolverOptions& options,
                      Pose& pose, Visit visit) {
  Outcome outcome{.objective = objective.evaluate(pose)};
  while (outcome.iterations < options.max_iterations && !outcome.converged) {
    ++outcome.iterations;
    if (!factor.solve(objective.linearise(pose), options.damping)) {
      objective.clamp(pose);
      outcome.objective = objective.evaluate(pose);
      break;
    }
    objective.advance(factor.step(), pose);
    outcome.objective = objective.evaluate(pose);
    outcome.converged = objective.is_within_tolerance(factor.step());
    visit(outcome.objective);
  }
  return outcome;
}

}  // namespace marrow::ik
