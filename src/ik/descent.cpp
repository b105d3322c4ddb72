#include "ik/descent.h"

namespace marrow::ik {
namespace {

constexpr double kLeastDamping = 1e-12;
// Under this, damping no longer explains why a step is small.
constexpr double kSlightDamping = 1e-6;
// Past this no step moves anything.
constexpr double kMostDamping = 1e12;
// A step that gains this share of what the linear model promised could have been longer.
constexpr double kGoodGain = 0.75;
// Each round holds the DOFs that the last pushed past a limit. Clamping deals with what is left.
constexpr int kHoldRounds = 4;

/// Finds steps that stay within the limits.
class BoundedStep {
 public:
  BoundedStep(const Objective& objective, TreeFactor& factor)
      : objective_(&objective), factor_(&factor), held_(objective.equations().rows.size()) {}

  bool solve(const Pose& pose, double damping) {
    hold_pressed(pose);
    for (int round = 0; round < kHoldRounds; ++round) {
      if (!factor_->solve(objective_->equations(), damping, held_)) return false;
      if (!hold_crossing(pose)) break;
    }
    return true;
  }

 private:
  /// The active set: DOFs on a limit that the gradient presses against it.
  void hold_pressed(const Pose& pose) {
    size_t i = objective_->root_unknowns();
    for (const Objective::DofTerms& terms : objective_->dofs()) {
      const double angle = pose.angles[terms.dof];
      const double gradient = objective_->equations().rows[i].gradient;
      const bool pressed = gradient > 0 ? angle >= terms.upper : angle <= terms.lower;
      held_[i++] = pressed ? std::optional(0.0) : std::nullopt;
    }
  }

  bool hold_crossing(const Pose& pose) {
    bool found = false;
    size_t i = objective_->root_unknowns();
    for (const Objective::DofTerms& terms : objective_->dofs()) {
      const double angle = pose.angles[terms.dof];
      const double step = factor_->step()[i];
      const double allowed = std::clamp(step, terms.lower - angle, terms.upper - angle);
      if (allowed != step) {
        held_[i] = allowed;
        found = true;
      }
      ++i;
    }
    return found;
  }

  const Objective* objective_;
  TreeFactor* factor_;
  std::vector<std::optional<double>> held_;
};

/// What the linear model expects a step to take off the objective, were nothing held.
double promised_gain(std::span<const Row> rows, std::span<const double> step, double damping) {
  double sum = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    sum += step[i] * (rows[i].gradient + damping * rows[i].damping_scale() * step[i]);
  }
  return sum;
}

}  // namespace

Outcome descend(Objective& objective, TreeFactor& factor, const SolverOptions& options,
                Pose& pose) {
  objective.clamp(pose);
  Outcome outcome{.objective = objective.evaluate(pose)};
  BoundedStep bounded(objective, factor);
  Pose trial;
  double damping = std::max(options.damping, kLeastDamping);
  double growth = 4;
  bool moved = true;
  while (outcome.iterations < options.max_iterations && !outcome.converged &&
         damping < kMostDamping) {
    ++outcome.iterations;
    if (moved) objective.linearise(pose);
    moved = false;
    double gain = 0;
    if (bounded.solve(pose, damping)) {
      trial = pose;
      objective.advance(factor.step(), trial);
      const double value = objective.evaluate(trial);
      moved = value < outcome.objective;
      if (moved) {
        gain = (outcome.objective - value) /
               std::abs(promised_gain(objective.equations().rows, factor.step(), damping));
        outcome.objective = value;
        std::swap(pose, trial);
      }
      const bool is_held_back = gain > kGoodGain && damping > kSlightDamping;
      outcome.converged = !is_held_back && objective.is_within_tolerance(factor.step());
    }
    // Nielsen's rule.
    const double excess = 2 * gain - 1;
    damping *= moved ? std::max(0.1, 1 - excess * excess * excess) : growth;
    damping = std::max(damping, kLeastDamping);
    growth = moved ? 4 : growth * 2;
  }
  if (!moved) objective.evaluate(pose);
  return outcome;
}

}  // namespace marrow::ik
