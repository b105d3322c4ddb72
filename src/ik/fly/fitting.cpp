#include "ik/fly/fitting.h"

#include <algorithm>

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
  poses_.angles.reserve(keypoints_.tracks.frames * pose_.angles.size());
}

void Fitting::advance(size_t count) {
  count = std::min(count, keypoints_.tracks.frames - poses_.frame_count);
  for (size_t i = 0; i < count; ++i) solve_next();
}

void Fitting::solve_next() {
  const size_t frame = poses_.frame_count++;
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
  converged_.push_back(solver_.solve_frame(seen, pose_).converged && !is_blank ? 1 : 0);

  // The solver's own pose stays whole, since the next frame starts from it.
  const auto angles =
      poses_.angles.insert(poses_.angles.end(), pose_.angles.begin(), pose_.angles.end());
  if (is_blank) std::fill(angles, poses_.angles.end(), kUnknown);
  for (const Limb& limb : notes_.limbs) {
    if (is_fittable(limb, keypoints_, frame)) continue;
    for (const uint32_t dof : limb.dofs) angles[dof] = kUnknown;
  }
  const bool is_lost = is_blank && !plan_.fixed_base;
  poses_.root_positions.push_back(is_lost ? unknown_point() : pose_.root_position);
  poses_.root_rotations.push_back(pose_.root_rotation);
}

FittedRecording Fitting::finish() {
  return score_poses(plan_, notes_, keypoints_.tracks, std::move(poses_));
}

}  // namespace marrow::fly
