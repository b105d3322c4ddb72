#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"

namespace marrow {

/// A correction to one pose is this many vectors. puppet.h says what each is.
constexpr size_t kCorrectionBlocks = 11;
using Correction = std::array<simd::F32x4, kCorrectionBlocks>;

/// One wish of one pose, as a linear function of its correction.
struct Constraint {
  std::array<simd::F32x4, 4> gradient{};
  std::array<uint8_t, 4> blocks{};
  /// Names the wish, so that its force carries over when it is stated again.
  uint8_t key = 0;
  /// What it should gain.
  float shortfall = 0;
  /// The range of its force. A wish that would need more is granted in part.
  float most_pull = 0;
  float most_push = 0;
};

/// Finds the least corrections that meet each pose's constraints and are smooth in time. It takes
/// turns between the two, as ADMM does: Gauss-Seidel within a pose, then a Gaussian filter.
class SmoothSolver {
 public:
  static constexpr size_t kKeys = 80;
  /// The share by which a constraint may yield, so that those which repeat or oppose one another
  /// settle. It shows where a constraint starts and ends.
  static constexpr float kGive = 0.06F;

  /// `mobility` is how readily each value gives. The last value of a vector changes by no more than
  /// `most_rate` in a second.
  SmoothSolver(const Correction& mobility, double most_rate);

  /// Goes on from the present solution, with this many poses over the same time. With a `period`,
  /// they repeat after that many.
  void resample(size_t poses, double poses_per_second, size_t period);

  /// A round is the constraints of each pose in turn, stated at its present correction.
  void begin_pose(size_t pose);
  void add(const Constraint& constraint);
  [[nodiscard]] size_t row_count() const { return rows_.size(); }
  /// Adds to the shortfall of the constraint that was added when there were `row` of them.
  void raise_goal(size_t row, double more) { rows_[row].goal += static_cast<float>(more); }
  void solve(int iterations);

  [[nodiscard]] const Correction& at(size_t pose) const { return corrections_[pose]; }
  /// By a cubic through the nearest poses.
  [[nodiscard]] Correction between(double pose) const;

 private:
  struct Row {
    Constraint wish;
    float goal;
    float force_per_error;
    float force;
  };

  [[nodiscard]] size_t wrapped(ptrdiff_t pose) const;
  void push(size_t pose);
  void smooth();
  void limit_rate(size_t block);

  Correction mobility_;
  double most_rate_;
  size_t period_ = 0;
  float most_step_ = 0;
  std::vector<float> kernel_;  // from its middle outward
  std::vector<Correction> corrections_;
  std::vector<Correction> pushed_;
  std::vector<std::array<float, kKeys>> forces_;
  std::vector<Row> rows_;
  std::vector<size_t> first_rows_;
};

}  // namespace marrow
