#pragma once

#include <optional>
#include <span>

#include "ik/normal_equations.h"

namespace marrow::ik {

/// Solves the normal equations by Cholesky from the leaves up. Whatever a subtree passes to its
/// ancestors fits one 6x6 matrix, so the time is linear, as in the articulated-body algorithm.
class TreeFactor {
 public:
  /// For each unknown, the step that it must take, if any. Empty holds none.
  using Held = std::span<const std::optional<double>>;

  explicit TreeFactor(std::span<const int32_t> parents);

  /// False when the damped system is not positive definite, or the step not finite.
  bool solve(const NormalEquations& equations, double damping, Held held = {});

  [[nodiscard]] std::span<const double> step() const { return step_; }

 private:
  bool eliminate(const NormalEquations& equations, double damping, Held held);

  std::vector<int32_t> branches_;  // an unknown shares its relief with the child eliminated first
  std::vector<SpatialCost> reliefs_;  // what the eliminated take from their ancestors' rows
  std::vector<Spatial> gains_;    // how much of its step an unknown gives up as its parent moves
  std::vector<Spatial> motions_;  // of what each unknown carries
  std::vector<double> step_;
};

}  // namespace marrow::ik
