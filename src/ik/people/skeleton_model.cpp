#include "ik/people/skeleton_model.h"

#include "base/rotation.h"
#include "humanoid/clip_analysis.h"
#include "limbs/aim.h"
#include "limbs/twist.h"

namespace marrow::ik {
namespace {

// A joint that strays by more than this share of the body's reach is not on a bone.
constexpr double kTravelShare = 0.1;
constexpr size_t kHabitSamples = 200;
// A limb shows its hinge if it bends by 10 degrees, mostly in one plane, and is not overstretched.
constexpr double kLeastBendSine = 0.17;
constexpr double kLeastAgreement = 0.8;
constexpr double kOverstretchCosine = -0.7;
// A hand must twist by about this many radians to show where the twist goes.
constexpr double kTellingTwist = 0.1;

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

template <class Visit>
void for_some_frames(const Clip& clip, Visit visit) {
  WorldPose pose(clip);
  const size_t samples = std::min(kHabitSamples, clip.frame_count);
  for (size_t i = 0; i < samples; ++i) {
    pose.move_to(i * clip.frame_count / samples);
    visit(pose);
  }
}

/// A suit's elbow may bend far off the plane that anatomy expects, and its skeleton is fitted so.
double hinge_degrees(const Clip& clip, const std::array<int32_t, 3>& limb, const Quat& anatomical) {
  const auto [upper, lower, end] = limb;
  Vec3 sum = Vec3::Zero();
  double total = 0;
  double deepest = 0;
  for_some_frames(clip, [&](const WorldPose& pose) {
    const std::span<const Vec3> at = pose.positions();
    const Vec3 axis = rotate(multiply(pose.rotations()[upper], anatomical).conjugate(),
                             cross(unit(at[lower] - at[upper]), unit(at[end] - at[lower])));
    sum += axis * axis.squaredNorm();
    total += std::pow(axis.norm(), 3);
    deepest = std::max(deepest, axis.norm());
  });
  const bool is_clear = deepest > kLeastBendSine && sum.norm() > kLeastAgreement * total &&
                        unit(sum).x() > kOverstretchCosine;
  return is_clear ? std::atan2(-sum.z(), sum.x()) / kRadiansPerDegree : 0;
}

/// By least squares, between the frames that a hinge alone would give.
void learn_forearm_share(const Clip& clip, const std::array<int32_t, 3>& arm,
                         std::span<const Quat> anatomical, double& share) {
  double shared = 0;
  double squares = 0;
  for_some_frames(clip, [&](const WorldPose& pose) {
    const auto frame = [&](LimbJoint joint) {
      return multiply(pose.rotations()[arm[joint]], anatomical[arm[joint]]);
    };
    const Quat none = Quat::Identity();
    const double whole =
        twist_of(frame(kUpper), frame(kLower), none) + twist_of(frame(kLower), frame(kEnd), none);
    shared += whole * twist_of(frame(kUpper), frame(kLower), none) +
              kTellingTwist * kTellingTwist * share;
    squares += whole * whole + kTellingTwist * kTellingTwist;
  });
  share = std::clamp(shared / squares, 0.0, 1.0);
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
  const Clip still{model.skeleton, 1, 1, model.neutral};
  WorldPose neutral(still);
  neutral.move_to(0);
  std::vector<Quat>& frames = model.frames.anatomical;
  for (const size_t side : {0, 1}) {
    for (const LimbKind kind : {kArm, kLeg}) {
      const std::array limb = model.body->sides[side].limb(kind);
      if (analysis.humanoid.is_stand_in(std::ranges::max(limb))) continue;
      // Position channels may lay a bone otherwise than its offset does.
      for (const LimbJoint joint : {kUpper, kLower}) {
        const Vec3 bone = neutral.positions()[limb[joint + 1]] - neutral.positions()[limb[joint]];
        aim_bone(frames[limb[joint]], rotate(neutral.rotations()[limb[joint]].conjugate(), bone));
      }
      if (clip.frame_count == 1) continue;
      model.hinge_degrees[2 * side + kind] = hinge_degrees(clip, limb, frames[limb[kUpper]]);
      if (kind == kArm) learn_forearm_share(clip, limb, frames, model.forearm_shares[side]);
    }
  }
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
