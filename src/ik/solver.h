#pragma once

#include "ik/objective.h"
#include "ik/tree_factor.h"

namespace marrow::ik {

/// Solved frames. A residual is a keypoint's distance from its observation, NaN where missing.
struct Fit : Poses {
  std::vector<Vec3> positions;          // frames x joints
  std::vector<double> residuals;        // frames x joints
  std::vector<double> image_residuals;  // frames x joints; empty without image points
  std::vector<double> objectives;
  std::vector<uint32_t> iterations;
  std::vector<uint8_t> converged;
};

/// Fails past the limits on what one call may solve.
void check_fit_size(size_t frames, size_t joints, size_t dofs);

enum class Start : uint8_t {
  kWarm,  // each frame from the one before
  kCold,  // each frame from the pose that was passed in
};

/// Fits a checked plan to keypoints. An iteration takes time linear in the plan's size.
class Solver {
 public:
  Solver(const BodyPlan& plan, const SolverOptions& options);

  /// Solves one frame, starting from `pose` and leaving the result there.
  Outcome solve_frame(const Observations& frame, Pose& pose);

  /// Solves every frame. A warm start leaves the last in `pose`, so a long sequence gives the same
  /// result in pieces as it does whole.
  Fit solve(const Observations& frames, Pose& pose, Start start = Start::kWarm);

  /// Moves a free root so that the body, as it is posed, lies on a frame's 3D points. False
  /// when the base is fixed or no point is seen.
  bool align_root(const Observations& frame, Pose& pose);

  [[nodiscard]] size_t joint_count() const { return objective_.tree().points().size(); }

 private:
  void append(const Pose& pose, const Outcome& outcome, Fit& fit) const;

  SolverOptions options_;
  Objective objective_;
  TreeFactor factor_;
};

}  // namespace marrow::ik
