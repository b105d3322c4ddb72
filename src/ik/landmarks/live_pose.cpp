#include "ik/landmarks/live_pose.h"

#include "base/rotation.h"
#include "ik/landmarks/layouts.h"
#include "import/smpl_up_axis.h"
#include "limbs/aim.h"
#include "retarget/anatomical_plan.h"
#include "retarget/carriers.h"
#include "retarget/twist_bones.h"

namespace marrow::ik {
namespace {

// MediaPipe goes on guessing at what is outside the picture, with less confidence than this.
constexpr double kLeastLiveConfidence = 0.5;
constexpr double kUsualFrameSeconds = 1.0 / 30;
// A pause is taken for no longer than this, so that the pose still glides on from where it was.
constexpr double kLongestStepSeconds = 0.1;
// A clear bend sets the twist within the first; a straight limb loses it over the second.
constexpr double kTwistSeconds = 0.03;
constexpr double kUntwistSeconds = 0.6;
constexpr double kMostTwistRadiansPerSecond = 10;
// Over legs that stand as they were, the chest turns no further.
constexpr double kMostSeatedTurnDegrees = 70;
constexpr double kKneeFleshLegs = 0.06;

void steady_twist(Eigen::Vector2d& twist, const Eigen::Vector2d& seen, double seconds) {
  const double now = std::atan2(twist.y(), twist.x());
  const double wanted = std::atan2(seen.y(), seen.x());
  const double step = (wanted - now) * settling(seconds * seen.squaredNorm(), kTwistSeconds) -
                      now * settling(seconds * (1 - seen.norm()), kUntwistSeconds);
  const double most = kMostTwistRadiansPerSecond * seconds;
  const double next = now + std::clamp(step, -most, most);
  twist = {std::cos(next), std::sin(next)};
}

}  // namespace

LivePose::LivePose(Target target, LiveOptions options)
    : points(options.landmarks.size(), Vec3::Zero()),
      confidences(points.size()),
      target_(std::move(target)),
      options_(std::move(options)),
      plan_{.target = standing_plan(target_),
            .drives = part_drives(plan_.target.roles, target_.frames.anatomical)},
      turn_(upright_turn(options_.up)),
      stand_(standing_axes(target_)),
      filter_(options_.smoothing),
      holders_(holders_of(target_.skeleton.parents, target_.carriers)),
      parts_(holders_.size(), kNoJoint),
      on_holders_(holders_.size()),
      frames_(holders_.size(), Quat::Identity()),
      worlds_(target_.rest_worlds) {
  twists_.fill(Eigen::Vector2d::UnitX());
  plan_twists(target_, plan_);
  for (const int32_t j : carrying_order(holders_)) {
    const int32_t holder = holders_[j];
    parts_[j] = plan_.drives[j].from;
    if (plan_.drives[j].share > 0) parts_[j] = kChestPart;
    if (parts_[j] == kNoJoint && holder != kNoJoint) parts_[j] = parts_[holder];
    if (parts_[j] == kNoJoint) continue;
    order_.push_back(j);
    if (holder != kNoJoint) on_holders_[j] = multiply(inverse(worlds_[holder]), worlds_[j]);
  }
  list_outputs();
}

void LivePose::list_outputs() {
  for (const int32_t j : order_) {
    // Scenes hide parts by scaling them to nothing.
    if (target_.humanoid.is_stand_in(j) || !inverse(worlds_[j]).matrix().allFinite()) continue;
    const bool is_loose = target_.carriers[j] != kNoJoint;
    if (is_loose || plan_.drives[j].from != kNoJoint) outputs.push_back({j, Channel::kRotation});
    if (is_loose || j == plan_.target.roles.hips) outputs.push_back({j, Channel::kTranslation});
  }
  values.resize(outputs.size());
  weights.resize(outputs.size());
}

Landmarks LivePose::seen_now() const {
  Landmarks seen = gather(options_.landmarks, points, confidences, kLeastLiveConfidence);
  for (Vec3& point : seen.at) {
    point = turn_ * point;
    if (options_.mirror) point.x() *= -1;
  }
  for (int32_t sided = 0; options_.mirror && sided < mark::kSideCount; ++sided) {
    std::swap(seen.at[mark::on(0, sided)], seen.at[mark::on(1, sided)]);
    std::swap(seen.weights[mark::on(0, sided)], seen.weights[mark::on(1, sided)]);
  }
  return seen;
}

void LivePose::place_bones(const BodyPose& pose) {
  for (const int32_t j : order_) {
    if (plan_.drives[j].from != kNoJoint) frames_[j] = driven_frame(plan_.drives[j], pose);
  }
  for (const size_t side : {0, 1}) {
    for (const LimbKind kind : {kArm, kLeg}) {
      if (!plan_.target.is_stiff[side][kind]) continue;
      const auto [upper, lower, end] = plan_.target.roles.sides[side].limb(kind);
      aim_bone(frames_[upper], -(frames_[upper] * Vec3::UnitY() + frames_[lower] * Vec3::UnitY()));
      frames_[lower] = frames_[upper];
    }
  }
  for (const TwistChain& chain : plan_.twists) share_twist(chain, frames_);
  for (const int32_t j : order_) {
    const Affine& rest = target_.rest_worlds[j];
    worlds_[j] =
        j == plan_.target.roles.hips ? rest : multiply(worlds_[holders_[j]], on_holders_[j]);
    if (plan_.drives[j].from == kNoJoint) continue;
    const Quat since_rest =
        stand_ * frames_[j] * plan_.drives[j].alignment * target_.world_rotations[j].conjugate();
    worlds_[j].linear() = since_rest.toRotationMatrix() * rest.linear();
  }
}

void LivePose::stand_on_floor() {
  const Vec3 up = stand_ * Vec3::UnitY();
  const double floor = floor_of(target_);
  double height = INFINITY;
  for (const BodySide& side : plan_.target.roles.sides) {
    height = std::min({height, worlds_[side.foot].translation().dot(up) - ankle_height(target_),
                       worlds_[side.lower_leg].translation().dot(up) -
                           kKneeFleshLegs * target_.frames.leg_length});
  }
  for (const int32_t j : order_) worlds_[j].translation() += up * (floor - height);
}

double LivePose::weight_of(int32_t part, const BodyPose& pose, double legs) const {
  const size_t in_side = (part - 2) % kSideRoles + 2;
  if (part == kHipsRole) return legs;
  if (part == kHeadRole || part == kChestPart || in_side < limb_role(0, kLeg, kUpper))
    return pose.shown[kChestPart];
  return in_side < finger_role(0, 0) ? legs : pose.shown[part];
}

void LivePose::update(double time_seconds) {
  const double gap = time_seconds - std::exchange(last_time_, time_seconds);
  // A camera that is slower than the display shows the same frame again.
  if (gap >= 0 && gap < 1e-6) return;
  const double seconds = gap > 0 ? std::min(gap, kLongestStepSeconds) : kUsualFrameSeconds;
  const Landmarks& marks = filter_.update(seen_now(), seconds);
  const PoseRules rules;
  const Twists seen = twists_of(marks, rules);
  for (size_t limb = 0; limb < seen.size(); ++limb)
    steady_twist(twists_[limb], seen[limb], seconds);
  BodyPose pose = pose_of(marks, twists_, rules);
  const double legs =
      std::max(pose.shown[limb_role(0, kLeg, kLower)], pose.shown[limb_role(1, kLeg, kLower)]);
  const Quat seated = limited(pose.frames[kChestPart], Quat::Identity(), kMostSeatedTurnDegrees);
  pose.frames[kHipsRole] = slerp(seated, pose.frames[kHipsRole], legs);
  place_bones(pose);
  stand_on_floor();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto [bone, channel] = outputs[i];
    const int32_t parent = target_.skeleton.parents[bone];
    const Affine local =
        parent == kNoJoint ? worlds_[bone] : multiply(inverse(worlds_[parent]), worlds_[bone]);
    values[i] =
        channel == Channel::kTranslation
            ? to_simd(Vec3(local.translation()))
            : to_simd(with_signs_of(decompose(local), target_.skeleton.rest(bone).scale).rotation);
    weights[i] = static_cast<float>(smooth_ramp(weight_of(parts_[bone], pose, legs), 0, 1));
  }
}

}  // namespace marrow::ik
