#include "contacts/solver.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

using simd::F32x4;

constexpr double kSmoothSeconds = 0.06;
// What a pass of the filter leaves of a steady correction, so that one with no cause dies away.
constexpr double kKept = 0.88;
constexpr float kLeastResponse = 1e-3F;

float value_of(const Constraint& wish, const Correction& correction) {
  F32x4 sum{};
  for (size_t k = 0; k < 4; ++k) sum += wish.gradient[k] * correction[wish.blocks[k]];
  return simd::sum(sum);
}

void add_force(const Constraint& wish, float force, Correction& total) {
  for (size_t k = 0; k < 4; ++k) total[wish.blocks[k]] += wish.gradient[k] * force;
}

}  // namespace

SmoothSolver::SmoothSolver(const Correction& mobility, double most_rate)
    : mobility_(mobility), most_rate_(most_rate), corrections_(1), forces_(1) {}

void SmoothSolver::resample(size_t poses, double poses_per_second, size_t period) {
  const auto last = static_cast<double>(corrections_.size() - 1);
  const double step = last / static_cast<double>(std::max<size_t>(1, poses - 1));
  pushed_.resize(poses);
  std::vector<std::array<float, kKeys>> forces(poses);
  for (size_t pose = 0; pose < poses; ++pose) {
    const double place = std::min(static_cast<double>(pose) * step, last);
    pushed_[pose] = between(place);
    forces[pose] = forces_[std::lround(place)];
  }
  corrections_ = pushed_;
  forces_ = std::move(forces);
  period_ = period;
  most_step_ = static_cast<float>(most_rate_ / poses_per_second);
  kernel_.clear();
  const double width = kSmoothSeconds * poses_per_second;
  double sum = -1;
  for (double offset = 0; offset <= 2.5 * width; ++offset) {
    // Near enough to a Gaussian, and it ends.
    const double fall = 1 - offset * offset / (9 * width * width);
    kernel_.push_back(static_cast<float>(fall * fall * fall * fall));
    sum += 2 * kernel_.back();
  }
  for (float& weight : kernel_) weight *= static_cast<float>(kKept / sum);
}

size_t SmoothSolver::wrapped(ptrdiff_t pose) const {
  const auto period = static_cast<ptrdiff_t>(period_);
  if (period > 0) return pose >= 0 && pose < period ? pose : (pose % period + period) % period;
  return std::clamp<ptrdiff_t>(pose, 0, std::ssize(corrections_) - 1);
}

void SmoothSolver::begin_pose(size_t pose) {
  if (pose == 0) {
    rows_.clear();
    first_rows_.clear();
  }
  first_rows_.push_back(rows_.size());
}

void SmoothSolver::add(const Constraint& constraint) {
  const size_t pose = first_rows_.size() - 1;
  F32x4 response{};
  for (size_t k = 0; k < 4; ++k)
    response += constraint.gradient[k] * constraint.gradient[k] * mobility_[constraint.blocks[k]];
  rows_.push_back(
      {constraint, value_of(constraint, corrections_[pose]) + constraint.shortfall,
       1 / std::max(simd::sum(response), kLeastResponse),
       std::clamp(forces_[pose][constraint.key], -constraint.most_pull, constraint.most_push)});
}

void SmoothSolver::push(size_t pose) {
  const std::span rows(rows_.data() + first_rows_[pose], rows_.data() + first_rows_[pose + 1]);
  Correction& moved = pushed_[pose] = corrections_[pose];
  Correction total{};
  for (Row& row : rows) {
    const Constraint& wish = row.wish;
    const float wanted = row.force + (row.goal - value_of(wish, moved)) * row.force_per_error;
    const float force = std::min(std::max(wanted * (1 - kGive), -wish.most_pull), wish.most_push);
    if (force == 0 && row.force == 0) continue;
    for (size_t k = 0; k < 4; ++k)
      moved[wish.blocks[k]] += wish.gradient[k] * mobility_[wish.blocks[k]] * (force - row.force);
    row.force = force;
    add_force(wish, force, total);
  }
  for (size_t b = 0; b < kCorrectionBlocks; ++b) moved[b] += total[b] * mobility_[b];
}

void SmoothSolver::smooth() {
  for (ptrdiff_t pose = 0; pose < std::ssize(corrections_); ++pose) {
    Correction sum;
    const Correction& middle = pushed_[wrapped(pose)];
    for (size_t b = 0; b < kCorrectionBlocks; ++b) sum[b] = middle[b] * kernel_[0];
    for (ptrdiff_t offset = 1; offset < std::ssize(kernel_); ++offset) {
      const Correction& before = pushed_[wrapped(pose - offset)];
      const Correction& after = pushed_[wrapped(pose + offset)];
      const F32x4 weight = simd::splat(kernel_[offset]);
#pragma clang loop unroll(full)
      for (size_t b = 0; b < kCorrectionBlocks; ++b) sum[b] += (before[b] + after[b]) * weight;
    }
    corrections_[pose] = sum;
  }
}

/// Takes the mean of the nearest tracks above and below that are slow enough.
void SmoothSolver::limit_rate(size_t block) {
  const size_t count = corrections_.size();
  const auto value = [&](size_t pose) { return corrections_[pose][block][3]; };
  size_t steep = 1;
  while (steep < count && std::abs(value(steep) - value(steep - 1)) <= most_step_) ++steep;
  if (steep == count) return;
  std::vector<std::array<float, 2>> bounds(count);
  for (size_t pose = 0; pose < count; ++pose) bounds[pose] = {value(pose), value(pose)};
  const auto steps = static_cast<ptrdiff_t>(period_ > 0 ? 2 * period_ : count - 1);
  for (const ptrdiff_t way : {1, -1}) {
    for (ptrdiff_t i = 0, from = way > 0 ? 0 : steps; i < steps; ++i, from += way) {
      const auto [low, high] = bounds[wrapped(from)];
      std::array<float, 2>& next = bounds[wrapped(from + way)];
      next = {std::min(next[0], low + most_step_), std::max(next[1], high - most_step_)};
    }
  }
  for (size_t pose = 0; pose < count; ++pose) {
    const auto [low, high] = bounds[wrapped(static_cast<ptrdiff_t>(pose))];
    corrections_[pose][block][3] = (low + high) / 2;
  }
}

void SmoothSolver::solve(int iterations) {
  first_rows_.push_back(rows_.size());
  for (int i = 0; i < iterations; ++i) {
    for (size_t pose = 0; pose < corrections_.size(); ++pose) push(pose);
    smooth();
    for (size_t block = 0; block < kCorrectionBlocks; ++block) {
      if (mobility_[block][3] > 0) limit_rate(block);
    }
  }
  for (size_t pose = 0; pose < corrections_.size(); ++pose) {
    forces_[pose] = {};
    for (size_t r = first_rows_[pose]; r < first_rows_[pose + 1]; ++r)
      forces_[pose][rows_[r].wish.key] = rows_[r].force;
  }
}

Correction SmoothSolver::between(double pose) const {
  const auto before = static_cast<ptrdiff_t>(pose);
  const auto t = static_cast<float>(pose - static_cast<double>(before));
  if (t == 0) return corrections_[before];
  const std::array weights{t * (t * (2 - t) - 1) / 2, t * t * (3 * t - 5) / 2 + 1,
                           t * (t * (4 - 3 * t) + 1) / 2, t * t * (t - 1) / 2};
  Correction sum{};
  for (ptrdiff_t k = 0; k < 4; ++k) {
    const Correction& each = corrections_[wrapped(before + k - 1)];
    for (size_t b = 0; b < kCorrectionBlocks; ++b) sum[b] += each[b] * weights[k];
  }
  return sum;
}

}  // namespace marrow
