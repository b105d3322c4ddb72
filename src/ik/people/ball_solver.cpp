#include "ik/people/ball_solver.h"

#include "ik/descent.h"

namespace marrow::ik {
namespace {

// About a person's in centimetres, where the solver's least damping is slight even for a finger.
constexpr double kReach = 100;
// Moving a root by a third of the reach costs as much as a radian.
constexpr double kSlideCost = 9 / (kReach * kReach);
// A spine that is not seen would buckle to make up a centimetre, which a shrug does better.
constexpr double kHiddenSpineCost = 9;
// Each stage's lever is this share of the last one's.
constexpr double kEasing = 0.25;
const SolverOptions ball_options{
    .max_iterations = 30, .neutral_weight = 1, .angle_tolerance = 1e-2};

std::vector<Dof> three_dofs(DofType type, double weight) {
  return {{.type = type, .axis = Vec3::UnitX(), .weight = weight},
          {.type = type, .axis = Vec3::UnitY(), .weight = weight},
          {.type = type, .axis = Vec3::UnitZ(), .weight = weight}};
}

/// The skeleton's joints, then one of three slides for each root, then the fixed world.
BodyPlan ball_plan(const SkeletonModel& model, std::span<const int32_t> roots,
                   const Sightings& sightings, double scale) {
  const Skeleton& skeleton = model.skeleton;
  const auto joints = static_cast<int32_t>(skeleton.size());
  const auto world = static_cast<int32_t>(joints + roots.size());
  BodyPlan plan{.fixed_base = true, .joints = std::vector<PlanJoint>(world + 1)};
  for (int32_t j = joints - 1; j >= 0; --j) {
    const int32_t parent = skeleton.parents[j];
    if (parent == kNoJoint) continue;
    plan.joints[j].parent = parent;
    plan.joints[j].offset = skeleton.offsets[j] * scale;
    if (sightings.is_tracked(j) || !plan.joints[j].dofs.empty()) {
      const bool is_hidden_spine = model.body &&
                                   std::ranges::count(model.body->spine, parent) > 0 &&
                                   !sightings.is_tracked(parent);
      plan.joints[parent].dofs =
          three_dofs(DofType::kHinge, is_hidden_spine ? kHiddenSpineCost : 1);
    }
  }
  for (int32_t r = 0; r < std::ssize(roots); ++r) {
    plan.joints[roots[r]].parent = joints + r;
    plan.joints[joints + r] = {.parent = world, .dofs = three_dofs(DofType::kSlide, kSlideCost)};
  }
  return plan;
}

}  // namespace

BallSolver::BallSolver(const SkeletonModel& model, std::span<const int32_t> roots,
                       const Sightings& sightings)
    : sightings_(&sightings),
      roots_(roots),
      joints_(model.skeleton.size()),
      scale_(kReach / reach_of(model.skeleton)),
      plan_(ball_plan(model, roots, sightings, scale_)),
      objective_(plan_, ball_options),
      factor_(objective_.equations().parents),
      step_(neutral_pose(plan_)),
      points_(plan_.joints.size(), Vec3::Zero()),
      weights_(plan_.joints.size()) {}

// Loose joints meet a large error with a wild twist, which moves no point and so is never undone.
// They start as stiff as the error is large, and ease as it shrinks.
void BallSolver::descend_by_stages(double lever) {
  std::ranges::fill(step_.angles, 0.0);
  objective_.evaluate(step_);
  double present = lever;
  for (const Objective::Target<Vec3>& target : objective_.targets()) {
    present = std::max(present, std::min(target.error.norm(), kReach));
  }
  objective_.scale_prior(present * present);
  descend(objective_, factor_, ball_options, step_);
  while (present > lever) {
    const double next = std::max(lever, present * kEasing);
    objective_.scale_prior(std::pow(next / present, 2));
    descend(objective_, factor_, ball_options, step_);
    present = next;
  }
}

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
  objective_.update(plan_);
  objective_.observe({points_, weights_});
  descend_by_stages(lever * kReach);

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
