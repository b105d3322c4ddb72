#include "humanoid/body_frames.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/rotation.h"
#include "base/statistics.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

using Poses = std::span<const Pose>;

// Below 20 degrees a bend's plane is mostly the modeller's slack.
constexpr double kClearBendCosine = 0.94;
constexpr double kAxisAlignedCosine = 0.8;
// A rest pose within 12 degrees of upright, and 3 of square, was meant to be so.
constexpr double kUprightCosine = 0.978;
constexpr double kSquareCosine = 0.9986;
// A foot that drops more steeply than 60 degrees at rest is not standing.
constexpr double kMaxFootDropSine = 0.87;
// From ankle to ball, as a share of the shin, for a foot that ends in nothing.
constexpr double kUsualFootLength = 0.3;
constexpr double kFlatBand = 0.03;  // of the shin
constexpr double kSteepestBallSine = 0.62;
constexpr double kSplayedLegSine = 0.22;
// A foot that rests level with its ankle, and stands with a drop between these, has its ankle drawn
// at the sole's height and tracked at its own.
constexpr double kLevelFootSine = 0.12;
constexpr double kLeastStandingDropSine = 0.17;

/// Exporters lay rest poses and bones along the axes, so a frame this near them is taken to be on
/// them.
Quat snapped(const Quat& frame, double tilt_cosine, double yaw_cosine) {
  const Vec3 x = rotate(frame, Vec3::UnitX());
  const Vec3 y = rotate(frame, Vec3::UnitY());
  if (y.dot(nearest_axis(y)) < tilt_cosine) return frame;
  const Vec3 level_x = across(x, nearest_axis(y));
  const bool square = unit(level_x).dot(nearest_axis(level_x)) > yaw_cosine;
  return frame_from(nearest_axis(y), square ? nearest_axis(level_x) : x);
}

/// A torso may lean on upright legs, so the whole body says whether the pose is tilted.
Quat rest_frame(const Humanoid& body, const Pose& rest) {
  Vec3 up = torso_vector(body, rest);
  for (const BodySide& side : body.sides) up += rest.from_to(side.foot, side.upper_leg) / 2;
  return snapped(frame_from(up, hip_line(body, rest)), kUprightCosine, kSquareCosine);
}

class BodyMeasurer {
 public:
  BodyMeasurer(const Figure& figure, const Humanoid& body, Subject subject)
      : figure_(figure), body_(body), subject_(subject) {
    frames_.rest_pose = classify_rest(body, figure.rest());
    frames_.limbs_are_rolled = subject == Subject::kRetargeted && has_rest();
    frames_.anatomical.resize(figure.joint_count(), Quat::Identity());
    // A rest pose that is no body's says nothing, and the motion's mean stands in for it.
    neutral_ = has_rest() ? Poses(&figure.rest(), 1) : figure.samples();
    frames_.rest_body = rest_frame(body, figure.rest());
    frames_.rest_axes = snapped(frames_.rest_body, kAxisAlignedCosine, 0);
  }

  BodyFrames measure() && {
    for (const int32_t joint : {body_.hips, body_.head}) add_torso_joint(joint);
    for (const int32_t joint : body_.spine) add_torso_joint(joint);
    for (const int32_t joint : body_.neck) add_torso_joint(joint);
    for (size_t s = 0; s < 2; ++s) {
      const BodySide& side = body_.sides[s];
      add_torso_joint(side.shoulder, false);
      add_limb(side.upper_arm, side.lower_arm, side.hand, true);
      add_limb(side.upper_leg, side.lower_leg, side.foot, false);
      add_hand(side);
      add_foot(side, frames_.balls[s]);
      frames_.leg_length += (figure_.distance(side.upper_leg, side.lower_leg) +
                             figure_.distance(side.lower_leg, side.foot)) /
                            2;
    }
    if (has_rest()) square_hips();
    for (size_t s = 0; s < 2; ++s) add_collar(body_.sides[s], frames_.collars[s]);
    return std::move(frames_);
  }

 private:
  [[nodiscard]] bool has_rest() const { return frames_.rest_pose != RestPose::kDegenerate; }

  /// An axis of the torso's frame, as `joint` sees it in the neutral pose.
  [[nodiscard]] Vec3 torso_axis(int32_t joint, int axis) const {
    const bool upper = body_.chest() != body_.hips && figure_.contains(body_.chest(), joint);
    return mean_in_frame(neutral_, joint, [&](const Pose& pose) {
      if (has_rest()) return rotate(frames_.rest_body, Vec3::Unit(axis));
      const Vec3 left = upper ? shoulder_line(body_, pose) : hip_line(body_, pose);
      return rotate(frame_from(torso_vector(body_, pose), left), Vec3::Unit(axis));
    });
  }

  /// An axis of `part`'s frame, as `joint` sees it in the neutral pose.
  [[nodiscard]] Vec3 part_axis(int32_t joint, int32_t part, int axis) const {
    const Vec3 local = rotate(frames_.anatomical[part], Vec3::Unit(axis));
    return mean_in_frame(neutral_, joint,
                         [&](const Pose& p) { return rotate(p.rotations[part], local); });
  }

  [[nodiscard]] Vec3 offset(int32_t joint, int32_t from, int32_t to) const {
    return mean_in_frame(neutral_, joint, [&](const Pose& pose) { return pose.from_to(from, to); });
  }

  void add_torso_joint(int32_t joint, bool snaps = true) {
    if (joint == kNoJoint) return;
    const Quat frame = frame_from(torso_axis(joint, 1), torso_axis(joint, 0));
    frames_.anatomical[joint] =
        has_rest() || !snaps ? frame : snapped(frame, kAxisAlignedCosine, kAxisAlignedCosine);
  }

  /// The pelvis is aimed by the line between the hip joints, as a limb is by its bone.
  void square_hips() {
    const auto& [left, right] = body_.sides;
    Quat& frame = frames_.anatomical[body_.hips];
    const Vec3 line = offset(body_.hips, right.upper_leg, left.upper_leg);
    frame = multiply(rotation_between(rotate(frame, Vec3::UnitX()), line), frame);
  }

  /// As at rest, but with the bones as the motion has them: position channels may not match OFFSET.
  [[nodiscard]] Vec3 played_offset(int32_t joint, int32_t to) const {
    if (!has_rest() || !figure_.contains(joint, to)) return offset(joint, joint, to);
    Vec3 sum = Vec3::Zero();
    for (; to != joint; to = figure_.parent(to)) {
      const int32_t above = figure_.parent(to);
      const Vec3 bone = mean_in_frame(figure_.samples(), above,
                                      [&](const Pose& pose) { return pose.from_to(above, to); });
      sum += rotate(figure_.rest().rotations[above], bone);
    }
    return rotate(figure_.rest().rotations[joint].conjugate(), sum);
  }

  void add_collar(const BodySide& side, CollarShape& shape) const {
    const auto in_frame = [&](int32_t joint, int32_t to) {
      return rotate(frames_.anatomical[joint].conjugate(), played_offset(joint, to));
    };
    shape.shoulder = in_frame(body_.chest(), side.upper_arm);
    if (side.shoulder != kNoJoint) shape.bone = in_frame(side.shoulder, side.upper_arm);
  }

  void add_limb(int32_t upper, int32_t lower, int32_t end, bool is_arm) {
    const auto bend_axis = [&](const Pose& pose) -> Vec3 {
      const Vec3 first = unit(pose.from_to(upper, lower));
      const Vec3 second = unit(pose.from_to(lower, end));
      return first.dot(second) < kClearBendCosine ? cross(first, second) : Vec3::Zero();
    };
    for (const int32_t joint : {upper, lower}) {
      const Vec3 bone = offset(joint, joint, joint == upper ? lower : end);
      // Unbent, an elbow is taken to fold forward and a knee backward.
      Vec3 hinge = mean_in_frame(neutral_, joint, bend_axis);
      if (hinge.isZero()) hinge = cross(bone, torso_axis(joint, 2)) * (is_arm ? 1 : -1);
      // Motion shows the true hinge. A forearm keeps its rest, for its roll is part of the motion.
      const bool keeps_rest = (is_arm && joint == lower) || frames_.limbs_are_rolled;
      const Vec3 moving = mean_in_frame(figure_.samples(), joint, bend_axis);
      if (!keeps_rest && unit(moving).dot(unit(hinge)) > 0.05) hinge = moving;
      frames_.anatomical[joint] = frame_from(-bone, hinge);
    }
  }

  /// The way that a joint's own bone runs, in its frame; `fallback` if it has none that fits.
  [[nodiscard]] Vec3 own_bone(int32_t joint, const Vec3& fallback) const {
    int32_t tip = figure_.furthest_child(joint);
    while (tip != kNoJoint && figure_.distance(joint, tip) < 0.1 * figure_.reach(joint)) {
      tip = figure_.furthest_child(tip);
    }
    const Vec3 bone = tip == kNoJoint ? fallback : offset(joint, joint, tip);
    return unit(bone).dot(unit(fallback)) > 0.3 ? bone : fallback;
  }

  /// A retargeted clip that lacks its character's knuckles has them as end sites.
  [[nodiscard]] Knuckles knuckles(const BodySide& side) const {
    std::vector<int32_t> sites = figure_.children(side.hand);
    std::erase_if(sites, [&](int32_t node) { return figure_.is_joint(node); });
    heap_sort(sites);
    if (subject_ != Subject::kRetargeted || sites.size() != Knuckles().size())
      return knuckles_of(side);
    return {sites[0], sites[1], sites[2]};
  }

  void add_hand(const BodySide& side) {
    const int32_t hand = side.hand;
    const auto [middle, index, little] = knuckles(side);
    const Vec3 bone = middle != kNoJoint ? offset(hand, hand, middle)
                                         : own_bone(hand, -part_axis(hand, side.lower_arm, 1));
    const bool has_palm = index != kNoJoint && little != kNoJoint;
    frames_.anatomical[hand] = frame_from(-bone, has_palm ? cross(bone, offset(hand, little, index))
                                                          : part_axis(hand, side.lower_arm, 0));
    int32_t above = hand;
    for (size_t i = 0; i < side.fingers.size(); ++i) {
      if (i % kFingerJoints == 0) above = hand;
      const int32_t joint = side.fingers[i];
      if (joint == kNoJoint) continue;
      const Vec3 onward = -part_axis(joint, above, 1);
      const Vec3 own =
          own_bone(joint, above == hand ? Vec3(onward + unit(offset(joint, hand, joint))) : onward);
      // The shortest swing carries the palm's side along, however far the finger curls.
      const Vec3 hinge = rotate(rotation_between(onward, own), part_axis(joint, above, 0));
      frames_.anatomical[joint] = frame_from(-own, hinge);
      above = joint;
    }
  }

  /// To the toes or, without them, to the middle of whatever the foot ends in.
  [[nodiscard]] Vec3 ball_of(const BodySide& side) const {
    if (side.toes != kNoJoint) return offset(side.foot, side.foot, side.toes);
    Vec3 sum = Vec3::Zero();
    double count = 0;
    for (const int32_t child : figure_.children(side.foot)) {
      if (figure_.distance(side.foot, child) > figure_.distance(side.lower_leg, side.foot))
        continue;
      sum += offset(side.foot, side.foot, child);
      ++count;
    }
    return sum / std::max(count, 1.0);
  }

  [[nodiscard]] Vec3 usual_up() const {
    Vec3 up = Vec3::Zero();
    for (const Pose& pose : figure_.samples()) up += torso_vector(body_, pose);
    return nearest_axis(up);
  }

  /// Up as the foot sees it when its ankle is lowest, which is when it lies flat.
  [[nodiscard]] Vec3 flat_up(int32_t foot) const {
    const Poses poses = figure_.samples();
    const Vec3 up = usual_up();
    double lowest = std::numeric_limits<double>::infinity();
    for (const Pose& pose : poses) lowest = std::min(lowest, pose.positions[foot].dot(up));
    const double band = kFlatBand * figure_.distance(body_.sides[0].lower_leg, body_.sides[0].foot);
    return unit(mean_in_frame(poses, foot, [&](const Pose& pose) -> Vec3 {
      return up * std::max(0.0, lowest + band - pose.positions[foot].dot(up));
    }));
  }

  /// `up`, turned so that the foot's `line` drops by that sine, or by as much as a foot's can.
  static Vec3 pitched(const Vec3& up, const Vec3& line, double drop) {
    drop = std::clamp(drop, 0.0, kSteepestBallSine);
    return unit(unit(across(up, line)) * std::sqrt(1 - drop * drop) - line * drop);
  }

  /// The sine by which a foot's line usually drops while it bears an upright body.
  [[nodiscard]] double standing_drop(const BodySide& side, const Vec3& toward_ball) const {
    const Vec3 up = usual_up();
    const int32_t other = body_.sides[&side == body_.sides.data() ? 1 : 0].foot;
    const double shin = figure_.distance(side.lower_leg, side.foot);
    std::vector<double> drops;
    for (const Pose& pose : figure_.samples()) {
      const bool bears = pose.from_to(other, side.foot).dot(up) < 3 * kFlatBand * shin &&
                         pose.from_to(side.foot, side.upper_leg).dot(up) > 1.3 * shin;
      if (bears) drops.push_back(-rotate(pose.rotations[side.foot], unit(toward_ball)).dot(up));
    }
    return drops.size() * 4 < figure_.samples().size() ? 0 : median(drops);
  }

  void add_foot(const BodySide& side, Vec3& ball) {
    const int32_t foot = side.foot;
    const Vec3 toward_ball = ball_of(side);
    Vec3 up = unit(torso_axis(foot, 1));
    const Vec3 left = unit(torso_axis(foot, 0));
    // Where the legs rest splayed, the feet are rolled with them.
    const double splay = unit(offset(foot, foot, side.upper_leg)).dot(left);
    if (std::abs(splay) > kSplayedLegSine) up = unit(up + left * splay);
    // Some skeletons rest on pointe, and some end the foot below the heel. Motion tells which.
    const bool is_steep = -unit(toward_ball).dot(up) > kMaxFootDropSine;
    if (!has_rest() || (is_steep && flat_up(foot).dot(up) < kAxisAlignedCosine)) {
      // In case the foot never lies flat, its ball is kept to a drop that feet really have.
      up = flat_up(foot);
      up = pitched(up, unit(toward_ball), -up.dot(unit(toward_ball)));
    }
    if (has_rest() && subject_ == Subject::kMotion && -unit(toward_ball).dot(up) < kLevelFootSine) {
      const double drop = standing_drop(side, toward_ball);
      if (drop > kLeastStandingDropSine) up = pitched(up, unit(toward_ball), drop);
    }
    const Vec3 usual_left = has_rest() ? left : unit(part_axis(foot, side.lower_leg, 0));
    Vec3 toe_left = cross(up, unit(toward_ball));
    if (subject_ != Subject::kMotion) {
      // Modellers put a toe joint off the foot's line more often than they turn the foot out.
      const int32_t tip = side.toes == kNoJoint ? kNoJoint : figure_.furthest_child(side.toes);
      if (tip != kNoJoint) toe_left = cross(up, unit(offset(foot, foot, tip)));
      toe_left += usual_left * toe_left.norm();
    }
    const bool toes_say = toe_left.norm() > 0.25 && unit(toe_left).dot(usual_left) > 0.3;
    frames_.anatomical[foot] = frame_from(up, toes_say ? toe_left : usual_left);
    ball = rotate(frames_.anatomical[foot].conjugate(), toward_ball);
    if (side.toes == kNoJoint) {
      const double usual = kUsualFootLength * figure_.distance(side.lower_leg, foot);
      if (ball.z() < usual / 3 && !figure_.is_stand_in(foot)) ball.z() = usual;
      return;
    }
    frames_.anatomical[side.toes] =
        frame_from(part_axis(side.toes, foot, 1), part_axis(side.toes, foot, 0));
  }

  const Figure& figure_;
  const Humanoid& body_;
  Subject subject_;
  Poses neutral_;
  BodyFrames frames_;
};

}  // namespace

RestPose classify_rest(const Humanoid& body, const Pose& rest) {
  const Vec3 up = unit(torso_vector(body, rest));
  const Vec3 left = unit(hip_line(body, rest));
  bool stands = std::abs(up.dot(left)) < 0.3 && left.dot(unit(shoulder_line(body, rest))) > 0.85;
  double droop = 0;
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = body.sides[s];
    const Vec3 arm = unit(rest.from_to(side.upper_arm, side.lower_arm));
    stands = stands && up.dot(unit(rest.from_to(side.upper_leg, side.foot))) < -0.75 &&
             arm.dot(left) * (s == 0 ? 1 : -1) > -0.3 && arm.dot(up) < 0.6;
    droop -= arm.dot(up) / 2;
  }
  if (!stands) return RestPose::kDegenerate;
  if (droop < 0.3) return RestPose::kT;
  return droop < 0.93 ? RestPose::kA : RestPose::kArmsDown;
}

double ankle_rise(const BodyFrames& frames) {
  return std::max(0.0, -(frames.balls[0].y() + frames.balls[1].y()) / 2);
}

BodyFrames measure_body(const Figure& figure, const Humanoid& body, Subject subject) {
  return BodyMeasurer(figure, body, subject).measure();
}

}  // namespace marrow
