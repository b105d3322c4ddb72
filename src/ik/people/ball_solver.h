#pragma once

#include "ik/objective.h"
#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"
#include "ik/tree_factor.h"

namespace marrow::ik {

/// One frame of a clip that translates its roots and nothing else.
struct FramePose {
  std::span<Quat> rotations;
  std::span<Vec3> root_positions;
};

/// Fits a skeleton's joints as ball joints. Each solve lays three hinges afresh on the rotations
/// that it starts from, so there is no gimbal lock, and the prior pulls towards that start.
class BallSolver {
 public:
  /// `roots` are the skeleton's, in order.
  BallSolver(const SkeletonModel& model, std::span<const int32_t> roots,
             const Sightings& sightings);

  /// Whether the keypoints say anything of the joint's rotation.
  [[nodiscard]] bool turns(size_t joint) const { return !plan_.joints[joint].dofs.empty(); }

  /// Fits a frame, and returns the largest turn in radians. A joint resists as much as a keypoint
  /// would at `lever` times the body's reach from it.
  double solve(size_t frame, double lever, FramePose pose);

 private:
  void descend_by_stages(double lever);

  const Sightings* sightings_;
  std::span<const int32_t> roots_;
  size_t joints_;
  double scale_;  // to units in which the reach is the same for every body
  BodyPlan plan_;
  Objective objective_;
  TreeFactor factor_;
  Pose step_;
  std::vector<Vec3> points_;
  std::vector<double> weights_;
};

}  // namespace marrow::ik
