#include "ik/solver.h"

#include "base/error.h"
#include "base/limits.h"
#include "ik/descent.h"
#include "ik/fixed_iteration.h"
#include "ik/rigid_fit.h"

namespace marrow::ik {
namespace {

/// Takes whole turns off the hinges that can spare them. Only the prior feels it, and is lower.
void unwind(const Objective& objective, Pose& pose) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const KinematicTree::Link* link = objective.tree().links().data();
  for (const Objective::DofTerms& terms : objective.dofs()) {
    if (!(++link)->is_hinge || terms.stiffness == 0) continue;
    double& angle = pose.angles[terms.dof];
    const double unwound = angle - kTurn * std::nearbyint((angle - terms.neutral) / kTurn);
    if (unwound >= terms.lower && unwound <= terms.upper) angle = unwound;
  }
}

/// Fixed damping takes bold steps, which can cross into a deeper valley than descent would reach,
/// so descent goes on from the best pose among them. Steps that never settled may as well have led
/// astray, and then descent from the start competes.
Outcome adapt(Objective& objective, TreeFactor& factor, const SolverOptions& options, Pose& pose) {
  Pose start = pose;
  Pose bold = pose;
  objective.clamp(pose);
  double least = objective.evaluate(pose);
  bool has_moved = false;
  const Outcome fixed = iterate_fixed(objective, factor, options, bold, [&](double value) {
    if (!(value < least)) return;
    least = value;
    pose = bold;
    has_moved = true;
  });
  const bool is_doubtful = has_moved && !fixed.converged;
  const Outcome rival = is_doubtful ? descend(objective, factor, options, start) : Outcome();
  unwind(objective, pose);
  Outcome outcome = descend(objective, factor, options, pose);
  const uint32_t iterations = fixed.iterations + rival.iterations + outcome.iterations;
  if (is_doubtful && rival.objective < outcome.objective) {
    pose = std::move(start);
    objective.evaluate(pose);
    outcome = rival;
  }
  outcome.iterations = iterations;
  return outcome;
}

template <class Point>
void write_residuals(std::span<const Objective::Target<Point>> targets, size_t first,
                     std::vector<double>& residuals) {
  for (const auto& target : targets) residuals[first + target.joint] = target.error.norm();
}

}  // namespace

Solver::Solver(const BodyPlan& plan, const SolverOptions& options)
    : options_(options), objective_(plan, options), factor_(objective_.equations().parents) {
  check_limit(options.max_iterations, limits::kSolverIterations, "the number of iterations");
}

Outcome Solver::solve_frame(const Observations& frame, Pose& pose) {
  objective_.observe(frame);
  if (options_.mode == Mode::kAdaptive) return adapt(objective_, factor_, options_, pose);
  return iterate_fixed(objective_, factor_, options_, pose, [](double) {});
}

Fit Solver::solve(const Observations& frames, Pose& pose, Start start) {
  const size_t joints = joint_count();
  const size_t count = std::max(frames.points.size(), frames.image_points.size()) / joints;
  check_fit_size(count, joints, pose.angles.size());
  constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
  Fit fit;
  fit.angles.reserve(count * pose.angles.size());
  fit.positions.reserve(count * joints);
  fit.residuals.assign(count * joints, kMissing);
  fit.image_residuals.assign(frames.image_points.size(), kMissing);
  Pose current = pose;
  for (size_t f = 0; f < count; ++f) {
    if (start == Start::kCold) current = pose;
    const Outcome outcome = solve_frame(frames.slice(f, 1, joints), current);
    append(current, outcome, fit);
  }
  if (start == Start::kWarm) pose = std::move(current);
  return fit;
}

void Solver::append(const Pose& pose, const Outcome& outcome, Fit& fit) const {
  write_residuals(objective_.targets(), fit.positions.size(), fit.residuals);
  write_residuals(objective_.image_targets(), fit.positions.size(), fit.image_residuals);
  for (const Vec3& point : objective_.tree().points()) {
    fit.positions.emplace_back(point + pose.root_position);
  }
  fit.angles.insert(fit.angles.end(), pose.angles.begin(), pose.angles.end());
  fit.root_positions.push_back(pose.root_position);
  fit.root_rotations.push_back(pose.root_rotation);
  fit.objectives.push_back(outcome.objective);
  fit.iterations.push_back(outcome.iterations);
  fit.converged.push_back(outcome.converged ? 1 : 0);
  ++fit.frame_count;
}

bool Solver::align_root(const Observations& frame, Pose& pose) {
  objective_.observe(frame);
  if (objective_.root_unknowns() == 0 || objective_.targets().empty()) return false;
  objective_.evaluate(pose);
  std::vector<PointPair> pairs;
  for (const Objective::Target<Vec3>& target : objective_.targets()) {
    pairs.push_back({objective_.tree().points()[target.joint], target.observed, target.weight});
  }
  const RigidMove move = fit_rigid(pairs);
  pose.root_position = move.translation;
  pose.root_rotation = move.rotation * pose.root_rotation;
  return true;
}

void check_fit_size(size_t frames, size_t joints, size_t dofs) {
  check_limit(frames, limits::kFrames, "the frame count");
  const auto count = static_cast<double>(frames);
  check_limit(count * static_cast<double>(joints), limits::kJointSamples, "frames times joints");
  check_limit(count * static_cast<double>(dofs), limits::kAngleSamples, "frames times DOFs");
}

}  // namespace marrow::ik
