#include "ik/landmarks/body_pose.h"

#include <cmath>

#include "base/rotation.h"

namespace marrow::ik {
namespace {

using Eigen::Vector2d;

// Joint limits, in degrees. They are a gymnast's, so that they take out only what no person does.
struct LimbLimits {
  double swing;  // from the middle of the range
  double twist;
  double end;  // of the hand or the foot
};
constexpr std::array<LimbLimits, 2> kLimbLimits{{{145, 115, 110}, {125, 90, 75}}};
constexpr double kMostBend = 160;
constexpr double kMostOverstretch = 10;
constexpr double kMostSideBend = 15;
constexpr double kMostSpineTurn = 85;
constexpr double kMostHeadTurn = 85;

// A limb straighter than the first shows no plane of bending; from the second it shows it clearly.
constexpr double kStraightDegrees = 8;
constexpr double kBentDegrees = 40;
// A bend against the hinge must be this much deeper: joints give, and overstretch.
constexpr double kGiveDegrees = 30;
// A foot points about where its knee does, which is worth this much of a clear bend.
constexpr double kFootClarity = 0.1;

// The hips are close together, so an estimate of their line is steadied by the shoulders'.
constexpr double kShoulderSay = 0.25;
// Of a bend at the hips, the spine takes these shares, below its chord and above it.
constexpr double kPelvisShare = 0.2;
constexpr double kChestShare = 0.1;
constexpr double kShrugDegrees = 25;
constexpr double kRelaxedElbowDegrees = 15;
constexpr double kMostLevellingDegrees = 40;
constexpr double kNoseDropDegrees = 12;  // seen from between the ears

constexpr double sign_of(size_t side) { return side == 0 ? 1 : -1; }

Vec3 axis_of(const Quat& frame, int axis) { return rotate(frame, Vec3::Unit(axis)); }

Quat turned(const Quat& frame, int axis, double degrees) {
  return multiply(frame, rotation_about(Vec3::Unit(axis), degrees));
}

/// `frame`, swung by a share of what would bring its direction `own` onto `line`.
Quat swung(const Quat& frame, const Vec3& own, const Vec3& line, double share = 1) {
  if (share == 0) return frame;
  const Quat swing = rotation_between(rotate(frame, own), line);
  return multiply(share == 1 ? swing : slerp(Quat::Identity(), swing, share), frame);
}

double degrees_of(double sine, double cosine) {
  return std::atan2(sine, cosine) / kRadiansPerDegree;
}

class Poser {
 public:
  Poser(const Landmarks& marks, const PoseRules& rules) : marks_(marks), rules_(rules) {
    pose_.frames.fill(Quat::Identity());
    pose_trunk();
  }

  [[nodiscard]] Vector2d twist(size_t side, LimbKind kind) const {
    const Quat upper = untwisted(side, kind);
    const Vec3 next =
        unit(rotate(hinge_of(upper, side, kind).conjugate(), bone(side, kind, kLower)));
    const Vector2d fold(-next.z(), -next.x());
    const double give =
        kGiveDegrees * smooth_ramp(std::abs(degrees_of(fold.y(), fold.x())), 60, 150);
    const double clarity =
        std::min(bone_weight(side, kind, kUpper), bone_weight(side, kind, kLower)) *
        smooth_ramp(degrees_of(fold.norm(), -next.y()) - give, kStraightDegrees, kBentDegrees);
    Vector2d seen = fold.normalized() * clarity;
    if (kind == kArm) return seen;
    const Quat shin = swung(upper, -Vec3::UnitY(), bone(side, kind, kLower));
    const auto [line, weight] = foot_line(side);
    const Vec3 ahead = unit(rotate(shin.conjugate(), line));
    return seen + Vector2d(ahead.z(), ahead.x()) *
                      (kFootClarity * weight * (1 - clarity) * smooth_ramp(ahead.z(), 0, 0.5));
  }

  BodyPose pose(const Twists& twists) && {
    pose_head();
    for (const size_t side : {0, 1}) {
      for (const LimbKind kind : {kArm, kLeg}) pose_limb(side, kind, twists[2 * side + kind]);
      const size_t arm = limb_role(side, kArm, kUpper);
      const double raised = -axis_of(pose_.frames[arm], 1).dot(axis_of(chest(), 1));
      pose_.frames[arm - 1] =
          turned(chest(), 2, sign_of(side) * kShrugDegrees * smooth_ramp(raised, -0.3, 1.2));
      pose_hand(side);
    }
    for (const size_t side : {0, 1}) pose_foot(side);
    return pose_;
  }

 private:
  struct Line {
    Vec3 along;
    double weight;
  };

  [[nodiscard]] const Quat& pelvis() const { return pose_.frames[kHipsRole]; }
  [[nodiscard]] const Quat& chest() const { return pose_.frames[kChestPart]; }
  [[nodiscard]] Line line(int32_t from, int32_t to) const {
    return {marks_.at[to] - marks_.at[from], marks_.weight_of(from, to)};
  }
  /// From the right one of a pair to the left.
  [[nodiscard]] Line leftward(mark::Sided pair) const {
    return line(mark::on(1, pair), mark::on(0, pair));
  }
  [[nodiscard]] Vec3 between(mark::Sided pair) const {
    return (marks_.at[mark::on(0, pair)] + marks_.at[mark::on(1, pair)]) / 2;
  }
  [[nodiscard]] Vec3 bone(size_t side, LimbKind kind, LimbJoint joint) const {
    return line(mark::of_limb(side, kind, joint), mark::of_limb(side, kind, joint + 1)).along;
  }
  [[nodiscard]] double bone_weight(size_t side, LimbKind kind, LimbJoint joint) const {
    return marks_.weight_of(mark::of_limb(side, kind, joint), mark::of_limb(side, kind, joint + 1));
  }
  [[nodiscard]] Quat held(const Quat& base, const Quat& frame, double degrees) const {
    return rules_.has_limits ? limited(base, frame, degrees) : frame;
  }
  [[nodiscard]] Quat hinge_of(const Quat& upper, size_t side, LimbKind kind) const {
    return turned(upper, 1, rules_.hinge_degrees[2 * side + kind]);
  }
  /// 1 for a frame that stands, and 0 for one that lies or hangs.
  [[nodiscard]] double uprightness(const Quat& frame) const {
    return smooth_ramp(axis_of(frame, 1).dot(rules_.up), 0.3, 0.75);
  }

  void pose_trunk() {
    const Line shoulders = leftward(mark::kShoulder);
    const Line hips = leftward(mark::kHip);
    const double both = std::min(shoulders.weight, hips.weight);
    const Vec3 spine =
        unit(between(mark::kShoulder) - between(mark::kHip)) * both + rules_.up * (1 - both);
    const auto frame = [&](double shoulder_share) {
      const Vec3 left =
          unit(unit(shoulders.along) * shoulder_share + unit(hips.along) * (1 - shoulder_share));
      return frame_from(across(spine, left), left);
    };
    const double own_say = hips.weight * (rules_.has_limits ? 1 - kShoulderSay : 1);
    const Quat lower = frame(shoulders.weight > 0 ? 1 - own_say : 0);
    const Quat upper = frame(hips.weight > 0 ? shoulders.weight : 1);
    double flexion = 0;
    for (const size_t side : {0, 1}) {
      const Vec3 thigh = unit(rotate(lower.conjugate(), bone(side, kLeg, kUpper)));
      // From 0 degrees standing to 90 sitting, and with no jump where the leg is overhead.
      flexion += bone_weight(side, kLeg, kUpper) * 45 * (1 + thigh.y()) *
                 smooth_ramp(thigh.z(), -0.2, 0.4);
    }
    pose_.frames[kChestPart] = turned(upper, 0, kChestShare * flexion);
    pose_.frames[kHipsRole] =
        held(chest(), turned(lower, 0, -kPelvisShare * flexion), kMostSpineTurn);
    pose_.shown[kChestPart] = shoulders.weight;
    pose_.shown[kHipsRole] = hips.weight;
  }

  /// Each kind of evidence in turn, the best last.
  void pose_head() {
    Quat head = swung(chest(), Vec3::UnitY(), rules_.up, 0.6 * uprightness(chest()));
    const Vec3 neck =
        marks_.weights[mark::kNeck] > 0 ? marks_.at[mark::kNeck] : between(mark::kShoulder);
    const double crown = marks_.weights[mark::kCrown];
    const double nose = marks_.weights[mark::kNose];
    head = swung(head, Vec3::UnitY(), marks_.at[mark::kCrown] - neck, crown);
    const Vec3 ahead = across(unit(marks_.at[mark::kNose] - neck), axis_of(head, 1));
    head = swung(head, Vec3::UnitZ(), ahead,
                 std::min(crown, nose) * smooth_ramp(ahead.dot(axis_of(head, 2)), -0.05, 0.15));
    const Line eyes = leftward(mark::kEye);
    head = swung(head, Vec3::UnitX(), eyes.along, eyes.weight);
    const Line ears = leftward(mark::kEar);
    const Vec3 face = marks_.at[mark::kNose] - between(mark::kEar);
    const Quat seen = turned(frame_from(cross(face, ears.along), ears.along), 0, -kNoseDropDegrees);
    pose_.frames[kHeadRole] =
        held(chest(), slerp(head, seen, std::min(ears.weight, nose)), kMostHeadTurn);
    pose_.shown[kHeadRole] = std::max({crown, eyes.weight, std::min(ears.weight, nose)});
  }

  /// The upper bone's frame at its natural twist. It is swung from the middle of its range, so the
  /// one direction where that has no meaning is out of reach.
  [[nodiscard]] Quat untwisted(size_t side, LimbKind kind) const {
    const bool is_arm = kind == kArm;
    const Quat& base = is_arm ? chest() : pelvis();
    const Vec3 middle = is_arm ? Vec3(sign_of(side), -0.3, 0.3) : Vec3(0, -1, 0.6);
    const Quat start =
        multiply(base, frame_from(-middle, is_arm ? cross(middle, Vec3::UnitZ()) : Vec3::UnitX()));
    const Quat hanging = swung(base, Vec3::UnitY(), rules_.up, uprightness(base));
    const Vec3 relaxed(sign_of(side) * (is_arm ? 0.15 : 0.03), -1, 0);
    const Vec3 direction =
        rotate(swung(hanging, relaxed, bone(side, kind, kUpper), bone_weight(side, kind, kUpper)),
               relaxed);
    const Quat upper =
        held(start, swung(start, -Vec3::UnitY(), direction), kLimbLimits[kind].swing);
    if (!is_arm) return upper;
    // An arm turns outward as it rises, or reaches forward.
    const Vec3 own = rotate(base.conjugate(), -axis_of(upper, 1));
    return turned(
        upper, 1,
        sign_of(side) * (70 * smooth_ramp(own.y(), -0.2, 1) + 40 * smooth_ramp(own.z(), 0, 1)));
  }

  void pose_limb(size_t side, LimbKind kind, const Vector2d& twist) {
    const double most = rules_.has_limits ? kLimbLimits[kind].twist : 180;
    const double seen = degrees_of(twist.y(), twist.x());
    // Back to nothing at a half turn, where the sign changes.
    const double allowed = std::abs(seen) <= most
                               ? seen
                               : std::copysign(most * (180 - std::abs(seen)) / (180 - most), seen);
    const Quat upper = turned(untwisted(side, kind), 1, allowed);
    const double weight = bone_weight(side, kind, kLower);
    const Quat hinge = hinge_of(upper, side, kind);
    const Quat relaxed = turned(hinge, 0, kind == kArm ? kRelaxedElbowDegrees : 0);
    const Quat aimed = swung(relaxed, -Vec3::UnitY(), bone(side, kind, kLower), weight);
    Vec3 next = rotate(hinge.conjugate(), -axis_of(aimed, 1));
    if (rules_.has_limits) {
      const double bend = wrap_degrees(degrees_of(-next.z(), -next.y()) - 90) + 90;
      const double aside = degrees_of(next.x(), std::hypot(next.y(), next.z()));
      const Quat hinged =
          turned(Quat::Identity(), 0, std::clamp(bend, -kMostOverstretch, kMostBend));
      next = -axis_of(turned(hinged, 2, std::clamp(aside, -kMostSideBend, kMostSideBend)), 1);
    }
    const size_t role = limb_role(side, kind, kUpper);
    pose_.frames[role] = upper;
    pose_.frames[role + 1] = swung(upper, -Vec3::UnitY(), rotate(hinge, next));
    pose_.shown[role] = bone_weight(side, kind, kUpper);
    pose_.shown[role + 1] = weight;
  }

  void pose_hand(size_t side) {
    const size_t role = limb_role(side, kArm, kEnd);
    const int32_t wrist = mark::on(side, mark::kWrist);
    const auto knuckle = [&](size_t finger) { return mark::on(side, mark::finger(finger, 0)); };
    const Quat& forearm = pose_.frames[role - 1];
    const Line palm = line(wrist, mark::on(side, mark::kPalm));
    const Line width = line(knuckle(4), knuckle(1));
    const Line middle = line(wrist, knuckle(2));
    const Vec3 along = middle.along * middle.weight +
                       (line(wrist, knuckle(4)).along + width.along / 2) * (1 - middle.weight);
    const double weight = std::min(width.weight, marks_.weights[wrist]);
    const Quat hand = slerp(swung(forearm, -Vec3::UnitY(), palm.along, palm.weight),
                            frame_from(-along, cross(along, width.along)), weight);
    pose_.frames[role] = held(forearm, hand, kLimbLimits[kArm].end);
    pose_.shown[role] = std::max(palm.weight, weight);
    for (size_t joint = 0; joint < kFingers * kFingerJoints; ++joint) {
      const size_t link = joint % kFingerJoints;
      const int32_t point = mark::on(side, mark::finger(joint / kFingerJoints, link));
      const Line next = line(point, point + 1);
      const size_t own = finger_role(side, joint);
      pose_.shown[own] = std::min(next.weight, weight);
      // A finger stays with a hand that was held back.
      const Vec3 seen = rotate(pose_.frames[role], rotate(hand.conjugate(), next.along));
      pose_.frames[own] =
          swung(pose_.frames[link == 0 ? role : own - 1], -Vec3::UnitY(), seen, pose_.shown[own]);
    }
  }

  /// From the ankle to the front of the foot.
  [[nodiscard]] Line foot_line(size_t side) const {
    const int32_t ankle = mark::on(side, mark::kAnkle);
    const Line ball = line(ankle, mark::on(side, mark::kBall));
    const Line big = line(ankle, mark::on(side, mark::kBigToe));
    const Line small = line(ankle, mark::on(side, mark::kSmallToe));
    if (ball.weight > 0) return ball;
    return {(big.along + small.along * small.weight) / (1 + small.weight), big.weight};
  }

  /// How far a foot is below its hip, in legs.
  [[nodiscard]] double drop_of(size_t side) const {
    const size_t role = limb_role(side, kLeg, kUpper);
    return (axis_of(pose_.frames[role], 1) + axis_of(pose_.frames[role + 1], 1)).dot(rules_.up) / 2;
  }

  void pose_foot(size_t side) {
    const size_t role = limb_role(side, kLeg, kEnd);
    const Quat& shin = pose_.frames[role - 1];
    // The foot that bears the body lies flat, and one in the air is square to its shin.
    const double bearing =
        uprightness(shin) * (1 - smooth_ramp(drop_of(1 - side) - drop_of(side), 0.08, 0.4));
    Quat foot =
        limited(shin, swung(shin, Vec3::UnitY(), rules_.up, bearing), kMostLevellingDegrees);
    const auto [along, weight] = foot_line(side);
    const Line heel = line(mark::on(side, mark::kAnkle), mark::on(side, mark::kHeel));
    foot = swung(foot, rules_.ball, along, weight);
    // Heel and toes are both at the sole's height.
    if (marks_.weights[mark::on(side, mark::kBall)] == 0)
      foot = swung(foot, Vec3::UnitZ(), along - heel.along, std::min(weight, heel.weight));
    pose_.frames[role] = held(shin, foot, kLimbLimits[kLeg].end);
    pose_.shown[role] = weight;
  }

  const Landmarks& marks_;
  const PoseRules& rules_;
  BodyPose pose_;
};

}  // namespace

Quat limited(const Quat& base, const Quat& frame, double degrees) {
  const double angle = degrees_between(base, frame);
  return angle <= degrees ? frame : slerp(base, frame, degrees / angle);
}

Twists twists_of(const Landmarks& marks, const PoseRules& rules) {
  const Poser poser(marks, rules);
  return {poser.twist(0, kArm), poser.twist(0, kLeg), poser.twist(1, kArm), poser.twist(1, kLeg)};
}

BodyPose pose_of(const Landmarks& marks, const Twists& twists, const PoseRules& rules) {
  return Poser(marks, rules).pose(twists);
}

std::vector<Drive> part_drives(const Humanoid& body, std::span<const Quat> anatomical) {
  std::vector<Drive> drives(anatomical.size());
  const auto share = [&](std::span<const int32_t> chain, int32_t from, int32_t to, size_t steps) {
    for (size_t i = 0; i < chain.size(); ++i)
      drives[chain[i]] = {from, to, static_cast<double>(i + 1) / static_cast<double>(steps)};
  };
  share(body.spine, kHipsRole, kChestPart, body.spine.size());
  share(body.neck, kChestPart, kHeadRole, body.neck.size() + 1);
  for (size_t role = 0; role < kRoles; ++role) {
    const int32_t joint = body.role(role);
    const bool is_toes = joint == body.sides[0].toes || joint == body.sides[1].toes;
    if (joint != kNoJoint && !is_toes) drives[joint] = {static_cast<int32_t>(role)};
  }
  for (size_t j = 0; j < drives.size(); ++j) drives[j].alignment = anatomical[j].conjugate();
  return drives;
}

Quat driven_frame(const Drive& drive, const BodyPose& pose) {
  const Quat& from = pose.frames[drive.from];
  return drive.share == 0 ? from : slerp(from, pose.frames[drive.toward], drive.share);
}

}  // namespace marrow::ik
