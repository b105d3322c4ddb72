#pragma once

#include <cstdint>
#include <vector>

#include "ik/fly/limbs.h"
#include "ik/fly/registration.h"
#include "ik/kinematic_tree.h"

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
  Warnings warnings;
};

/// Sets a pose for each frame, with its root, beside the recording.
FittedRecording score_poses(const ik::BodyPlan& plan, const PlanNotes& notes, const Tracks& tracks,
                            ik::Poses poses);

}  // namespace marrow::fly
