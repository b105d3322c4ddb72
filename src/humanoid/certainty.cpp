#include "humanoid/certainty.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "humanoid/body_frames.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

// Stylised people have one of the lesser doubts, such as a tail or long arms. Animals have two.
constexpr double kLesserDoubt = 0.3;
constexpr double kGraveDoubt = 0.6;
constexpr double kLeastUnwarned = 0.5;

// In legs.
constexpr double kLongestHumanArm = 1.1;
constexpr double kShortestTail = 0.4;
// From the shoulders to the head, in torsos.
constexpr double kLongestHumanNeck = 1.2;
// A bone's joints, end to end, over its length. More, and one of them is a further joint.
constexpr double kStraightestHock = 1.02;
// Above the toes, in legs. A big boot is long, but not high.
constexpr double kHighestHumanAnkle = 0.45;
// People crouch and crawl too, but not for this share of a clip.
constexpr double kMostTimeOnAllFours = 0.6;

// Shares of a role's certainty.
constexpr double kShapeAlone = 0.6;
constexpr double kNameShare = 0.3;
constexpr double kSkinShare = 0.1;

double length_of(const Figure& figure, const std::array<int32_t, 3>& limb) {
  return figure.distance(limb[kUpper], limb[kLower]) + figure.distance(limb[kLower], limb[kEnd]);
}

bool is_named_as(const Figure& figure, int32_t joint, size_t role) {
  const JointName& name = figure.name(joint);
  if (role < 2) return name.has(role == kHipsRole ? "hip pelvis" : "head 頭");
  const size_t part = (role - 2) % kSideRoles;
  if (is_limb_role(role)) return name.limb[part < 4 ? kArm : kLeg][(part - 1) % 3] > 0;
  if (part == 0) return name.has("shoulder clav collar 肩");
  return name.has(part == 7 ? "toe ball" : "thumb index mid ring pink little small finger 指");
}

/// Arms and legs run the same way, well off the spine's line.
bool is_on_all_fours(const Humanoid& body, const Pose& pose) {
  const Vec3 up = unit(torso_vector(body, pose));
  Vec3 legs = Vec3::Zero();
  Vec3 arms = Vec3::Zero();
  for (const BodySide& side : body.sides) {
    legs += pose.from_to(side.upper_leg, side.foot);
    arms += pose.from_to(side.upper_arm, side.hand);
  }
  // Someone who sits with their arms out has them level, not under them.
  return std::abs(unit(legs).dot(up)) < 0.65 && unit(legs).dot(unit(arms)) > 0.6 &&
         std::abs(unit(legs).dot(unit(hip_line(body, pose)))) < 0.7 &&
         arms.norm() > 0.5 * legs.norm();
}

bool has_tail(const Figure& figure, const Humanoid& body, double leg) {
  for (int32_t joint = 0; joint < figure.joint_count(); ++joint) {
    if (figure.reach(joint) < kShortestTail * leg / 2 || figure.is_idle(joint)) continue;
    const JointName& name = figure.name(joint);
    if (name.has("tail") && !name.has("hair pony twin pig coat") &&
        figure.distance(joint, body.hips) < leg / 2)
      return true;
    const auto is_in = [&](int32_t part) {
      return part != kNoJoint && figure.contains(joint, part);
    };
    const bool is_body = is_in(body.chest()) || is_in(body.head) ||
                         std::ranges::any_of(body.sides, [&](const BodySide& s) {
                           return is_in(s.upper_leg) || is_in(s.upper_arm);
                         });
    // A skirt is several such chains, and hangs beside the legs.
    if (figure.parent(joint) == body.hips && !is_body &&
        figure.reach(joint) > kShortestTail * leg &&
        std::abs(figure.distance(joint, body.sides[0].upper_leg) -
                 figure.distance(joint, body.sides[1].upper_leg)) < 0.02 * leg &&
        !name.has("skirt cloth coat cape dress spine") && !name.is_control) {
      return true;
    }
  }
  return false;
}

/// A bird's or a dog's leg has three long bones, or stands on the toes of a long foot.
bool has_hock(const Figure& figure, const BodySide& side) {
  for (const auto& [top, bottom] :
       {std::pair(side.upper_leg, side.lower_leg), std::pair(side.lower_leg, side.foot)}) {
    if (!figure.contains(top, bottom)) continue;
    for (const int32_t inner : figure.between(top, bottom)) {
      // A robot's hip is several motors, some way apart.
      if (figure.name(inner).has("yaw roll pitch")) continue;
      const double first = figure.distance(top, inner);
      const double second = figure.distance(inner, bottom);
      const double whole = figure.distance(top, bottom);
      if (std::min(first, second) > whole / 4 && first + second > kStraightestHock * whole)
        return true;
    }
  }
  if (side.toes == kNoJoint) return false;
  const double along_leg = mean_over(figure.samples(), [&](const Pose& pose) {
    return pose.from_to(side.foot, side.toes).dot(unit(pose.from_to(side.upper_leg, side.foot)));
  });
  return along_leg > kHighestHumanAnkle * length_of(figure, side.limb(kLeg));
}

struct Doubt {
  double weight;
  const char* text;
};

std::vector<Doubt> doubts_of(const Figure& figure, const Humanoid& body, bool is_named,
                             bool on_all_fours) {
  const BodySide& side = body.sides[0];
  const double leg = length_of(figure, side.limb(kLeg));
  const double torso = figure.distance(side.upper_leg, side.upper_arm);
  const auto hangs_legs = [&](const Pose& pose) {
    return unit(torso_vector(body, pose)).dot(unit(pose.from_to(side.upper_leg, side.foot))) <
                       0.3 &&
                   unit(hip_line(body, pose)).dot(unit(shoulder_line(body, pose))) > 0.3 &&
                   std::abs(unit(hip_line(body, pose)).dot(unit(torso_vector(body, pose)))) < 0.6
               ? 1.0
               : 0.0;
  };
  const auto names_any = [&](FunctionRef<bool(const JointName&)> test) {
    return std::ranges::any_of(
        std::array{side.upper_arm, side.lower_arm, side.upper_leg, side.lower_leg},
        [&](int32_t joint) { return test(figure.name(joint)); });
  };
  std::vector<Doubt> doubts;
  const auto note = [&](bool holds, double weight, const char* text) {
    if (holds) doubts.push_back({weight, text});
  };
  note(on_all_fours, kGraveDoubt, "it stands on all fours");
  note(!is_named && mean_over(figure.samples(), hangs_legs) < 0.5, kGraveDoubt,
       "its limbs do not lie as arms and legs do");
  note(names_any([](const JointName& name) { return name.is_other_part; }), kGraveDoubt,
       "its limbs are named as other parts");
  note(!is_named && (figure.is_stand_in(side.lower_arm) || figure.is_stand_in(side.lower_leg)),
       kLesserDoubt, "its limbs are single, nameless bones");
  note(body.head == kNoJoint, kLesserDoubt, "it has no head");
  note(body.head != kNoJoint &&
           figure.distance(side.upper_arm, body.head) > kLongestHumanNeck * torso,
       kLesserDoubt, "its neck is long");
  note(length_of(figure, side.limb(kArm)) > kLongestHumanArm * leg, kLesserDoubt,
       "its arms are longer than its legs");
  note(has_hock(figure, side), kLesserDoubt, "its legs have a third joint");
  note(has_tail(figure, body, leg), kLesserDoubt, "it has a tail");
  return doubts;
}

}  // namespace

Certainty assess(const Figure& figure, const Humanoid& body, RoleOverrides given, const char* whose,
                 Warnings& warnings) {
  Certainty result;
  bool is_named = true;
  for (size_t role = 0; role < kRoles; ++role) {
    const int32_t joint = body.role(role);
    if (joint == kNoJoint || figure.is_stand_in(joint)) continue;
    const bool is_given = !given.empty() && given[role] == joint;
    const bool by_name = is_named_as(figure, joint, role);
    const bool by_skin = figure.has_skin(joint);
    result.reasons[role] =
        (is_given ? kGiven : kByShape) | (by_name ? kByName : 0) | (by_skin ? kBySkin : 0);
    result.roles[role] =
        is_given ? 1 : kShapeAlone + (by_name ? kNameShare : 0) + (by_skin ? kSkinShare : 0);
    if (is_limb_role(role) && !is_given && !by_name) is_named = false;
  }
  const auto crawls = [&](const Pose& pose) { return is_on_all_fours(body, pose) ? 1.0 : 0.0; };
  result.is_on_all_fours = is_on_all_fours(body, figure.rest());
  if (classify_rest(body, figure.rest()) == RestPose::kDegenerate)
    result.is_on_all_fours |= mean_over(figure.samples(), crawls) > kMostTimeOnAllFours;

  std::string reasons;
  result.person = 1;
  for (const Doubt& doubt : doubts_of(figure, body, is_named, result.is_on_all_fours)) {
    result.person *= 1 - doubt.weight;
    reasons += join({reasons.empty() ? "" : ", ", doubt.text});
  }
  for (size_t role = 0; role < kRoles; ++role) {
    if ((result.reasons[role] & kGiven) == 0) result.roles[role] *= result.person;
  }
  if (result.person >= kLeastUnwarned) return result;
  warnings.push_back(
      {result.is_on_all_fours ? "not-upright" : "doubtful-humanoid",
       join({"the ", whose,
             "'s skeleton may not be a person's, so retargeting may look wrong: ", reasons, "."})});
  return result;
}

}  // namespace marrow
