#include "ik/fly/scoring.h"

#include "base/rotation.h"

namespace marrow::fly {
namespace {

std::vector<Vec3> model_points(const ik::BodyPlan& plan, const PlanNotes& notes,
                               const ik::Poses& poses, size_t points) {
  const std::vector<Vec3> joints = ik::plan_positions(plan, poses);
  std::vector<Vec3> placed(poses.frame_count * points, unknown_point());
  for (size_t f = 0; f < poses.frame_count; ++f) {
    for (size_t joint = 0; joint < plan.joints.size(); ++joint) {
      const int32_t point = notes.joint_points[joint];
      if (point < 0) continue;
      placed[f * points + point] = notes.placed.to_world(joints[f * plan.joints.size() + joint]);
    }
  }
  return placed;
}

void place_roots(const Similarity& placed, ik::Poses& poses) {
  const Quat turn(placed.rotation);
  for (size_t f = 0; f < poses.frame_count; ++f) {
    poses.root_positions[f] = placed.to_world(poses.root_positions[f]);
    poses.root_rotations[f] = multiply(turn, poses.root_rotations[f]);
    if (!is_seen(poses.root_positions[f])) poses.root_rotations[f].coeffs().setConstant(kUnknown);
  }
}

void measure_residuals(const PlanNotes& notes, const Tracks& tracks, FittedRecording& fit) {
  fit.distances.resize(tracks.positions.size());
  for (size_t i = 0; i < tracks.positions.size(); ++i) {
    fit.distances[i] = (fit.model_points[i] - tracks.positions[i]).norm();
  }
  std::vector<double> exact = fit.distances;
  for (size_t f = 0; f < tracks.frames; ++f) {
    const std::span<double> row = std::span(exact).subspan(f * tracks.points, tracks.points);
    for (const uint32_t point : notes.approximate_points) row[point] = kUnknown;
    fit.frame_residuals.push_back(median_of_known(std::vector(row.begin(), row.end())));
  }
  fit.residual = median_of_known(std::move(exact));
}

}  // namespace

FittedRecording score_poses(const ik::BodyPlan& plan, const PlanNotes& notes, const Tracks& tracks,
                            ik::Poses poses) {
  FittedRecording fit{std::move(poses)};
  fit.model_points = model_points(plan, notes, fit.poses, tracks.points);
  place_roots(notes.placed, fit.poses);
  measure_residuals(notes, tracks, fit);
  warn_of_pinned_angles(plan, fit.poses.angles, fit.warnings);
  return fit;
}

}  // namespace marrow::fly
