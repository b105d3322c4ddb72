#pragma once

#include <Eigen/Cholesky>
#include <span>

#include "ik/normal_equations.h"

namespace marrow::ik {

/// TreeFactor's rival: the same rows, written into a matrix for Eigen's LLT. It allocates nothing.
class DenseFactor {
 public:
  explicit DenseFactor(std::span<const int32_t> parents)
      : matrix_(parents.size(), parents.size()), step_(parents.size()) {}

  bool solve(const NormalEquations& equations, double damping) {
    matrix_.setZero();
    for (int32_t i = 0; i < step_.size(); ++i) {
      const Row& row = equations.rows[i];
      matrix_(i, i) = row.diagonal + damping * row.damping_scale();
      step_[i] = row.gradient;
      for (int32_t above = equations.parents[i]; above >= 0; above = equations.parents[above]) {
        matrix_(i, above) = equations.rows[above].twist.dot(row.wrench);
      }
    }
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> cholesky(matrix_);
    if (cholesky.info() != Eigen::Success) return false;
    cholesky.solveInPlace(step_);
    return true;
  }

  [[nodiscard]] std::span<const double> step() const {
    return {step_.data(), size_t(step_.size())};
  }

 private:
  Eigen::MatrixXd matrix_;
  Eigen::VectorXd step_;
};

}  // namespace marrow::ik
