#pragma once

#include <cstdint>
#include <vector>

#include "ik/fly/scoring.h"
#include "ik/solver.h"

namespace marrow::fly {

/// Solves a recording some frames at a time, so that its caller can show progress.
class Fitting {
 public:
  Fitting(ik::BodyPlan plan, PlanNotes notes, Keypoints keypoints,
          const ik::SolverOptions& options);

  /// Solves up to `count` more frames.
  void advance(size_t count);

  /// Once, after the last frame.
  FittedRecording finish();

  [[nodiscard]] std::span<const uint8_t> converged() const { return converged_; }

 private:
  void solve_next();

  ik::BodyPlan plan_;
  PlanNotes notes_;
  Keypoints keypoints_;
  ik::Solver solver_;
  ik::Pose pose_;
  bool seeks_root_;  // the adaptive mode finds a free body wherever it starts or reappears
  bool has_root_ = false;
  std::vector<Vec3> targets_;
  std::vector<double> weights_;
  ik::Poses poses_;
  std::vector<uint8_t> converged_;
};

}  // namespace marrow::fly
