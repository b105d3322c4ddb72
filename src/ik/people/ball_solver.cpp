#include "ik/people/ball_solver.h"

#include "ik/people/skeleton_model.h"

namespace marrow::ik {
namespace {

// About a person's in centimetres, where the solver's least damping is slight even for a finger.
constexpr double kReach = 100;
// Moving a root by a third of the reach costs as much as a radian.
constexpr double kSlideCost = 9 / (kReach * kReach);
const SolverOptions ball_options{
    .mode = Mode::kDescent, .max_iterations = 30, .neutral_weight = 1, .angle_tolerance = 1e-2};

std::vector<Dof> three_dofs(DofType type) {
  return {{.type = type, .axis = Vec3::UnitX()},
          {.type = type, .axis = Vec3::UnitY()},
          {.type = type, .axis = Vec3::UnitZ()}};
}

/// The skeleton's joints, then one of three slides for each root, then the fixed world.
BodyPlan ball_plan(const Skeleton& skeleton, std::span<const int32_t> roots,
                   const Sightings& sightings, double scale) {
  const auto joints = static_cast<int32_t>(skeleton.size());
  const auto world = static_cast<int32_t>(joints + roots.size());
  BodyPlan plan{.fixed_base = true, .joints = std::vector<PlanJoint>(world + 1)};
  for (int32_t j = joints - 1; j >= 0; --j) {
    const int32_t parent = skeleton.parents[j];
    if (parent == kNoJoint) continue;
    plan.joints[j].parent = parent;
    plan.joints[j].offset = skeleton.offsets[j] * scale;
    if (sightings.is_tracked(j) || !plan.joints[j].dofs.empty()) {
      plan.joints[parent].dofs = three_dofs(DofType::kHinge);
    }
  }
  for (int32_t r = 0; r < std::ssize(roots); ++r) {
    plan.joints[roots[r]].parent = joints + r;
    plan.joints[joints + r] = {.parent = world, .dofs = three_dofs(DofType::kSlide)};
  }
  return plan;
}

}  // namespace

BallSolver::BallSolver(const Skeleton& skeleton, std::span<const int32_t> roots,
                       const Sightings& sightings)
    : sightings_(&sightings),
      roots_(roots),
      joints_(skeleton.size()),
      scale_(kReach / reach_of(skeleton)),
      plan_(ball_plan(skeleton, roots, sightings, scale_)),
      solver_(plan_, ball_options),
      step_(neutral_pose(plan_)),
      points_(plan_.joints.size(), Vec3::Zero()),
      weights_(plan_.joints.size()) {}

double BallSolver::solve(size_t frame, double lever, FramePose pose) {
  double heaviest = 0;
  for (size_t j = 0; j < joints_; ++j) {
    points_[j] = sightings_->point(frame, j) * scale_;
    weights_[j] = sightings_->weight(frame, j);
    heaviest = std::max(heaviest, weights_[j]);
    plan_.joints[j].rotation = pose.rotations[j];
  }
  if (heaviest == 0) return 0;
  for (double& weight : weights_) weight /= heaviest;
  for (size_t r = 0; r < roots_.size(); ++r) {
    plan_.joints[joints_ + r].offset = pose.root_positions[r] * scale_;
  }
  const double stiffness = lever * lever * kReach * kReach;
  for (PlanJoint& joint : plan_.joints) {
    for (Dof& dof : joint.dofs) {
      dof.weight = dof.type == DofType::kHinge ? stiffness : stiffness * kSlideCost;
    }
  }
  solver_.update(plan_);
  std::ranges::fill(step_.angles, 0.0);
  solver_.solve_frame({points_, weights_}, step_);

  double largest = 0;
  const double* values = step_.angles.data();
  for (size_t j = 0; j < joints_; ++j) {
    for (const Dof& dof : plan_.joints[j].dofs) {
      largest = std::max(largest, std::abs(*values));
      pose.rotations[j] *= Quat(Eigen::AngleAxisd(*values++, dof.axis));
    }
  }
  for (Vec3& position : pose.root_positions) {
    position += load_vec3(values) / scale_;
    values += 3;
  }
  return largest;
}

}  // namespace marrow::ik
