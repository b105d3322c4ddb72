#pragma once

#include "arrays.h"
#include "ik/solver.h"

/// The solver's data as JavaScript's plain objects. web/src/ik/types.ts gives their shapes.
namespace marrow::js {

/// From JSON, as bytes or text.
ik::BodyPlan read_plan(Value file);

/// From what `checkedOptions` in web/src/ik/options.ts returns.
ik::SolverOptions read_solver_options(Value options);

/// From what `checkedPoses` in web/src/ik/plan.ts returns.
ik::Poses read_poses(Value poses);

Value new_fit(const ik::Fit& fit);

/// What `checkedKeypoints` in web/src/ik/keypoints.ts returns, put in the order of the joints.
class Keypoints {
 public:
  Keypoints(Value keypoints, size_t joint_count);

  [[nodiscard]] ik::Observations all() const {
    return {points_, weights_, image_points_, image_weights_};
  }
  [[nodiscard]] size_t frame_count() const { return frame_count_; }

 private:
  size_t frame_count_;
  std::vector<Vec3> points_;
  std::vector<double> weights_;
  std::vector<ik::Vec2> image_points_;
  std::vector<double> image_weights_;
};

}  // namespace marrow::js
