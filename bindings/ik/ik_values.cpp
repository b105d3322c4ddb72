#include "ik_values.h"

#include "ik/keypoint_order.h"

namespace marrow::js {

ik::BodyPlan read_plan(Value file) { return ik::read_body_plan(InputFile(file).bytes()); }

ik::SolverOptions read_solver_options(Value options) {
  ik::SolverOptions result{.mode = static_cast<ik::Mode>(count(options, "mode")),
                           .max_iterations = count(options, "maxIterations"),
                           .damping = number(options, "damping"),
                           .neutral_weight = number(options, "neutralWeight"),
                           .position_tolerance = number(options, "positionTolerance"),
                           .angle_tolerance = number(options, "angleTolerance")};
  const Value camera = options["camera"];
  if (!camera.is_undefined()) {
    result.view = ik::Pinhole{{number(camera, "fx"), number(camera, "fy")},
                              {number(camera, "cx"), number(camera, "cy")},
                              read_mat3(camera["rotation"]),
                              read_vec3(camera["translation"])};
  }
  return result;
}

ik::Poses read_poses(Value poses) {
  return {count(poses, "frameCount"), read_array<double>(poses["angles"]),
          read_array<Vec3>(poses["rootPositions"]), read_array<Quat>(poses["rootRotations"])};
}

Value new_fit(const ik::Fit& fit) {
  return new_object(
      {{"frameCount", fit.frame_count},
       {"angles", new_array(fit.angles)},
       {"rootPositions", new_array(fit.root_positions)},
       {"rootRotations", new_array(fit.root_rotations)},
       {"positions", new_array(fit.positions)},
       {"residuals", new_array(fit.residuals)},
       {"imageResiduals", fit.image_residuals.empty() ? Value() : new_array(fit.image_residuals)},
       {"objectives", new_array(fit.objectives)},
       {"iterations", new_array(fit.iterations)},
       {"converged", new_array(fit.converged)}});
}

Keypoints::Keypoints(Value keypoints, size_t joint_count)
    : frame_count_(count(keypoints, "frameCount")) {
  ik::check_fit_size(frame_count_, joint_count, 0);
  const std::vector<int32_t> joints = read_array<int32_t>(keypoints["joints"]);
  const auto read = [&]<class T>(const char* key, const T& absent) {
    std::vector<T> values = read_array<T>(keypoints[key]);
    if (joints.empty()) return values;
    return ik::in_joint_order<T>(values, joints, joint_count, absent);
  };
  constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
  points_ = read("points", Vec3(kMissing, kMissing, kMissing));
  weights_ = read("weights", 0.0);
  image_points_ = read("imagePoints", ik::Vec2(kMissing, kMissing));
  image_weights_ = read("imageWeights", 0.0);
}

}  // namespace marrow::js
