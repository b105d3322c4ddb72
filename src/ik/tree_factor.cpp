#include "ik/tree_factor.h"

#include "base/limits.h"
#include "base/statistics.h"

namespace marrow::ik {

TreeFactor::TreeFactor(std::span<const int32_t> parents)
    : gains_(parents.size()), motions_(parents.size()), step_(parents.size()) {
  std::vector<size_t> last_children(parents.size());
  for (size_t i = 0; i < parents.size(); ++i) {
    if (parents[i] >= 0) last_children[parents[i]] = i;
  }
  int32_t count = 0;
  for (size_t i = 0; i < parents.size(); ++i) {
    const bool continues = parents[i] >= 0 && last_children[parents[i]] == i;
    branches_.push_back(continues ? branches_[parents[i]] : count++);
  }
  reliefs_.resize(count);
}

bool TreeFactor::eliminate(const NormalEquations& equations, double damping, Held held) {
  for (SpatialCost& relief : reliefs_) relief = {};
  for (size_t i = step_.size(); i-- > 0;) {
    const Row& row = equations.rows[i];
    SpatialCost& relief = reliefs_[branches_[i]];
    const Spatial taken = relief * row.twist;
    const Spatial wrench = row.wrench - taken;
    if (!held.empty() && held[i]) {
      step_[i] = *held[i];
      gains_[i] = {};
    } else {
      const double pivot = row.diagonal + damping * row.damping_scale() - row.twist.dot(taken);
      if (!(pivot > 0)) return false;
      const double inverse = 1 / pivot;
      step_[i] = (row.gradient - row.twist.dot(relief.pull)) * inverse;
      gains_[i] = wrench * inverse;
      relief.add_outer(gains_[i], wrench);
    }
    relief.pull += wrench * step_[i];
    const int32_t parent = equations.parents[i];
    if (parent >= 0 && branches_[parent] != branches_[i]) {
      reliefs_[branches_[parent]] += relief;
    }
  }
  return true;
}

bool TreeFactor::solve(const NormalEquations& equations, double damping, Held held) {
  if (!eliminate(equations, damping, held)) return false;
  for (size_t i = 0; i < step_.size(); ++i) {
    const int32_t parent = equations.parents[i];
    const Spatial above = parent < 0 ? Spatial() : motions_[parent];
    step_[i] -= gains_[i].dot(above);
    motions_[i] = above + equations.rows[i].twist * step_[i];
  }
  return first_beyond(step_, limits::kMagnitude) == step_.size();
}

}  // namespace marrow::ik
