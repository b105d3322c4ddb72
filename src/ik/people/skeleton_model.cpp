#include "ik/people/skeleton_model.h"

#include "humanoid/clip_analysis.h"

namespace marrow::ik {
namespace {

// A joint that strays by more than this share of the body's reach is not on a bone.
constexpr double kTravelShare = 0.1;

void steady_offsets(const Clip& clip, SkeletonModel& model) {
  const size_t tracks = clip.translated_joints.size();
  const double far = kTravelShare * reach_of(clip.skeleton);
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    if (clip.skeleton.parents[joint] == kNoJoint) continue;
    // Summed from the first value, so that a constant track comes back exactly.
    const Vec3& first = clip.translations[t];
    Vec3 sum = Vec3::Zero();
    for (size_t f = 0; f < clip.frame_count; ++f) {
      const Vec3 away = clip.translations[f * tracks + t] - first;
      sum += away;
      if (away.norm() > far) model.travels[joint] = true;
    }
    if (!model.travels[joint]) model.skeleton.offsets[joint] = first + sum / clip.frame_count;
  }
}

Quat mean_rotation(const Clip& clip, size_t joint) {
  Eigen::Vector4d sum = Eigen::Vector4d::Zero();
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const Eigen::Vector4d& next = clip.rotations_at(f)[joint].coeffs();
    sum += next * (sum.dot(next) < 0 ? -1 : 1);
  }
  return Quat(sum.normalized());
}

}  // namespace

SkeletonModel model_of(const Clip& clip) {
  const size_t joints = clip.skeleton.size();
  SkeletonModel model{clip.skeleton, std::vector(joints, Quat::Identity()),
                      std::vector<bool>(joints)};
  steady_offsets(clip, model);
  const ClipAnalysis analysis = analyse(clip, {.metres_per_unit = 1, .floor_height = 0});
  if (analysis.frames.rest_pose == RestPose::kDegenerate) {
    for (size_t j = 0; j < joints; ++j) model.neutral[j] = mean_rotation(clip, j);
  }
  if (!analysis.humanoid.body || analysis.humanoid.certainty.is_on_all_fours) return model;
  model.body = analysis.humanoid.body;
  model.frames = analysis.frames;
  return model;
}

std::vector<double> path_lengths(const Skeleton& skeleton) {
  std::vector<double> lengths(skeleton.size());
  for (size_t j = 0; j < lengths.size(); ++j) {
    const int32_t parent = skeleton.parents[j];
    if (parent != kNoJoint) lengths[j] = lengths[parent] + skeleton.offsets[j].norm();
  }
  return lengths;
}

double reach_of(const Skeleton& skeleton) {
  const double reach = std::ranges::max(path_lengths(skeleton));
  return reach > 0 ? reach : 1;
}

std::vector<Vec3> neutral_positions(const SkeletonModel& model) {
  return joint_positions({model.skeleton, 1, 1, model.neutral});
}

}  // namespace marrow::ik
