#include "ik/objective.h"

#include "base/statistics.h"
#include "ik/projection.h"
#include "ik/rigid_fit.h"

namespace marrow::ik {
namespace {

template <class Point>
void find_targets(std::span<const Point> points, std::span<const double> weights,
                  std::span<const double> joint_weights,
                  std::vector<Objective::Target<Point>>& targets) {
  targets.clear();
  for (int32_t k = 0; k < std::ssize(points); ++k) {
    const double weight = weights.empty() ? 1 : weights[k];
    if (!is_seen(points[k], weight)) continue;
    targets.push_back({k, weight * joint_weights[k], points[k], Point::Zero()});
  }
}

}  // namespace

Objective::Objective(const BodyPlan& plan, const SolverOptions& options)
    : tree_(plan),
      options_(options),
      root_unknowns_(plan.fixed_base ? 0 : 6),
      loads_(tree_.links().size()) {
  const auto last_of_root = static_cast<int32_t>(root_unknowns_) - 1;
  for (int32_t i = 0; i <= last_of_root; ++i) equations_.parents.push_back(i - 1);
  for (const KinematicTree::Link& link : tree_.links().subspan(1)) {
    equations_.parents.push_back(last_of_root + link.parent);
  }
  equations_.rows.resize(equations_.parents.size());
  update(plan);
}

void Objective::update(const BodyPlan& plan) {
  tree_.read_offsets(plan);
  joint_weights_.clear();
  std::vector<const Dof*> all;
  all.reserve(tree_.links().size());
  for (const PlanJoint& joint : plan.joints) {
    joint_weights_.push_back(joint.weight);
    for (const Dof& dof : joint.dofs) all.push_back(&dof);
  }
  dofs_.clear();
  for (const KinematicTree::Link& link : tree_.links().subspan(1)) {
    const Dof& dof = *all[link.dof];
    dofs_.push_back(
        {link.dof, dof.neutral, options_.neutral_weight * dof.weight, dof.lower, dof.upper});
  }
}

void Objective::scale_prior(double factor) {
  for (DofTerms& terms : dofs_) terms.stiffness *= factor;
}

void Objective::observe(const Observations& frame) {
  find_targets(frame.points, frame.weights, joint_weights_, targets_);
  find_targets(frame.image_points, frame.image_weights, joint_weights_, image_targets_);
}

double Objective::evaluate(const Pose& pose) {
  tree_.move_to(pose);
  const std::span<const Vec3> points = tree_.points();
  double sum = 0;
  for (Target<Vec3>& target : targets_) {
    target.error = target.observed - pose.root_position - points[target.joint];
    sum += target.weight * target.error.squaredNorm();
  }
  for (Target<Vec2>& target : image_targets_) {
    const Vec3 point = pose.root_position + points[target.joint];
    target.error = target.observed - project(options_.view, point).point;
    sum += target.weight * target.error.squaredNorm();
  }
  for (const DofTerms& terms : dofs_) {
    const double away = pose.angles[terms.dof] - terms.neutral;
    sum += terms.stiffness * away * away;
  }
  return sum;
}

void Objective::advance(std::span<const double> step, Pose& pose) const {
  if (root_unknowns_ > 0) {
    pose.root_position += load_vec3(step.data());
    pose.root_rotation = (rotation_by(load_vec3(&step[3])) * pose.root_rotation).normalized();
  }
  for (size_t i = 0; i < dofs_.size(); ++i) {
    double& angle = pose.angles[dofs_[i].dof];
    angle = std::clamp(angle + step[root_unknowns_ + i], dofs_[i].lower, dofs_[i].upper);
  }
}

void Objective::clamp(Pose& pose) const {
  for (const DofTerms& terms : dofs_) {
    pose.angles[terms.dof] = std::clamp(pose.angles[terms.dof], terms.lower, terms.upper);
  }
}

bool Objective::is_within_tolerance(std::span<const double> step) const {
  const size_t moves = root_unknowns_ / 2;
  return first_beyond(step.first(moves), options_.position_tolerance) == moves &&
         first_beyond(step.subspan(moves), options_.angle_tolerance) == step.size() - moves;
}

}  // namespace marrow::ik
