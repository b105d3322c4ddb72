#include "ik/fly/fitting.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow::fly {

Fitting::Fitting(ik::BodyPlan plan, PlanNotes notes, Keypoints keypoints,
                 const ik::SolverOptions& options)
    : plan_(std::move(plan)),
      notes_(std::move(notes)),
      keypoints_(std::move(keypoints)),
      solver_(plan_, options),
      pose_(ik::neutral_pose(plan_)),
      seeks_root_(options.mode == ik::Mode::kAdaptive),
      targets_(plan_.joints.size(), unknown_point()),
      weights_(plan_.joints.size()) {
  ik::check_fit_size(keypoints_.tracks.frames, plan_.joints.size(), pose_.angles.size());
  result_.poses.angles.reserve(keypoints_.tracks.frames * pose_.angles.size());
}

void Fitting::advance(size_t count) {
  count = std::min(count, keypoints_.tracks.frames - result_.poses.frame_count);
  for (size_t i = 0; i < count; ++i) solve_next();
}

void Fitting::solve_next() {
  ik::Poses& poses = result_.poses;
  const size_t frame = poses.frame_count++;
  for (size_t joint = 0; joint < targets_.size(); ++joint) {
    const int32_t point = notes_.joint_points[joint];
    if (point < 0) continue;
    targets_[joint] = notes_.placed.to_model(keypoints_.tracks.frame(frame)[point]);
    weights_[joint] = keypoints_.weight(frame, point);
  }
  const ik::Observations seen{targets_, weights_};
  const bool is_blank = std::ranges::none_of(targets_, is_seen);
  if (seeks_root_ && !has_root_) solver_.align_root(seen, pose_);
  has_root_ = !is_blank;
  result_.converged.push_back(solver_.solve_frame(seen, pose_).converged && !is_blank ? 1 : 0);

  // The solver's own pose stays whole, since the next frame starts from it.
  const auto angles =
      poses.angles.insert(poses.angles.end(), pose_.angles.begin(), pose_.angles.end());
  if (is_blank) std::fill(angles, poses.angles.end(), kUnknown);
  for (const Limb& limb : notes_.limbs) {
    if (is_fittable(limb, keypoints_, frame)) continue;
    for (const uint32_t dof : limb.dofs) angles[dof] = kUnknown;
  }
  const bool is_lost = is_blank && !plan_.fixed_base;
  poses.root_positions.push_back(is_lost ? unknown_point() : pose_.root_position);
  poses.root_rotations.push_back(pose_.root_rotation);
}

void Fitting::place_model_points() {
  ik::Poses& poses = result_.poses;
  const std::vector<Vec3> joints = ik::plan_positions(plan_, poses);
  const size_t points = keypoints_.tracks.points;
  const Quat turn(notes_.placed.rotation);
  result_.model_points.assign(poses.frame_count * points, unknown_point());
  for (size_t f = 0; f < poses.frame_count; ++f) {
    for (size_t joint = 0; joint < targets_.size(); ++joint) {
      const int32_t point = notes_.joint_points[joint];
      if (point < 0) continue;
      result_.model_points[f * points + point] =
          notes_.placed.to_world(joints[f * targets_.size() + joint]);
    }
    poses.root_positions[f] = notes_.placed.to_world(poses.root_positions[f]);
    poses.root_rotations[f] = multiply(turn, poses.root_rotations[f]);
    if (!is_seen(poses.root_positions[f])) poses.root_rotations[f].coeffs().setConstant(kUnknown);
  }
}

void Fitting::measure_residuals() {
  const Tracks& tracks = keypoints_.tracks;
  result_.distances.resize(tracks.positions.size());
  for (size_t i = 0; i < tracks.positions.size(); ++i) {
    result_.distances[i] = (result_.model_points[i] - tracks.positions[i]).norm();
  }
  std::vector<double> exact = result_.distances;
  for (size_t f = 0; f < tracks.frames; ++f) {
    const std::span<double> row = std::span(exact).subspan(f * tracks.points, tracks.points);
    for (const uint32_t point : notes_.approximate_points) row[point] = kUnknown;
    result_.frame_residuals.push_back(median_of_known(std::vector(row.begin(), row.end())));
  }
  result_.residual = median_of_known(std::move(exact));
}

FittedRecording Fitting::finish() {
  place_model_points();
  measure_residuals();
  warn_of_pinned_angles(plan_, result_.poses.angles, result_.warnings);
  return std::move(result_);
}

}  // namespace marrow::fly
