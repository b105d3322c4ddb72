#pragma once

#include <cstdint>
#include <vector>

#include "ik/fly/limbs.h"
#include "ik/fly/registration.h"
#include "ik/solver.h"

namespace marrow::fly {

/// How a plan relates to a recording.
struct PlanNotes {
  Similarity placed;
  std::vector<int32_t> joint_points;  // the point that each joint tracks, or -1
  std::vector<Limb> limbs;
  std::vector<uint32_t> approximate_points;
};

/// All in the recording's frame and units. What could not be fitted is NaN.
struct FittedRecording {
  ik::Poses poses;
  std::vector<Vec3> model_points;       // frames x points
  std::vector<double> distances;        // frames x points, from the seen point to the model's
  std::vector<double> frame_residuals;  // the median distance, without the approximate points
  double residual = 0;                  // the same over all frames
  std::vector<uint8_t> converged;
  Warnings warnings;
};

/// Solves a recording some frames at a time, so that its caller can show progress.
class Fitting {
 public:
  Fitting(ik::BodyPlan plan, PlanNotes notes, Keypoints keypoints,
          const ik::SolverOptions& options);

  /// Solves up to `count` more frames.
  void advance(size_t count);

  /// Once, after the last frame.
  FittedRecording finish();

 private:
  void solve_next();
  void place_model_points();
  void measure_residuals();

  ik::BodyPlan plan_;
  PlanNotes notes_;
  Keypoints keypoints_;
  ik::Solver solver_;
  ik::Pose pose_;
  bool seeks_root_;  // the adaptive mode finds a free body wherever it starts or reappears
  bool has_root_ = false;
  std::vector<Vec3> targets_;
  std::vector<double> weights_;
  FittedRecording result_;
};

}  // namespace marrow::fly
