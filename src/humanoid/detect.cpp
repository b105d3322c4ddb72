#include "humanoid/detect.h"

#include <algorithm>

#include "base/rotation.h"
#include "humanoid/fingers.h"
#include "humanoid/limbs.h"
#include "humanoid/sides.h"
#include "humanoid/tips.h"
#include "humanoid/torso.h"

namespace marrow {
namespace {

// In shins. A stylised foot is longer than its shin.
constexpr double kNearestToes = 0.1;
constexpr double kFurthestToes = 1;
constexpr double kFurthestNamedToes = 2.5;

using Limbs = std::array<std::array<Chain, 2>, 2>;  // by LimbKind, then side

int32_t given_role(RoleOverrides given, size_t role) {
  return given.empty() ? kDetect : given[role];
}

[[noreturn]] void refuse_map(Parts fault) {
  fail("bad-bone-map", {join(fault), ". Correct the bone map."});
}

/// A part may hang from anywhere but a part that should hang from it.
void check_roles(const Figure& figure, const Humanoid& body) {
  for (size_t role = 0; role < kRoles; ++role) {
    const int32_t joint = body.role(role);
    for (size_t other = 0; other < kRoles && joint != kNoJoint; ++other) {
      const int32_t below = body.role(other);
      if (other == role || below == kNoJoint || !figure.contains(joint, below)) continue;
      if (below == joint)
        refuse_map({role_name(role), " and ", role_name(other), " are both ", figure.label(joint)});
      size_t above = other;
      while (above != kRoles && above != role) above = role_above(above);
      if (above == role) continue;
      refuse_map({role_name(role), " (", figure.label(joint), ") cannot be above ",
                  role_name(other), " (", figure.label(below), ")"});
    }
    if (is_limb_role(role) && is_limb_role(role_above(role)) &&
        !(figure.distance(body.role(role - 1), joint) > 0)) {
      refuse_map({role_name(role), " (", figure.label(joint), ") is at the same place as ",
                  role_name(role - 1)});
    }
  }
}

/// The limbs that were found, under the roles that were given. The sides may still be swapped.
Limbs limbs_of(const Figure& figure, RoleOverrides given, Warnings& warnings) {
  bool are_given = true;
  for (size_t role = 0; role < kRoles; ++role)
    are_given &= !is_limb_role(role) || given_role(given, role) != kDetect;
  const auto found =
      are_given ? std::array<std::optional<LimbPair>, 2>() : find_limbs(figure, given, warnings);
  Limbs limbs;
  for (const LimbKind kind : {kArm, kLeg}) {
    const Chain none{{kNoJoint, kNoJoint, kNoJoint}};
    LimbPair& pair = limbs[kind] = found[kind].value_or(LimbPair{none, none});
    int order = found[kind] ? side_by_names(figure.name(pair[0].joints[kUpper]),
                                            figure.name(pair[1].joints[kUpper]))
                            : 0;
    for (size_t slot = 0; slot < 6; ++slot) {
      const int32_t joint = given_role(given, limb_role(slot / 3, kind, slot % 3));
      for (size_t side = 0; side < 2 && joint >= 0; ++side) {
        if (pair[side].joints[kUpper] != kNoJoint &&
            figure.contains(pair[side].joints[kUpper], joint))
          order = side == slot / 3 ? 1 : -1;
      }
    }
    if (order < 0) std::swap(pair[0], pair[1]);
    for (size_t slot = 0; slot < 6; ++slot) {
      Chain& chain = pair[slot / 3];
      int32_t& joint = chain.joints[slot % 3];
      const int32_t wanted = given_role(given, limb_role(slot / 3, kind, slot % 3));
      if (wanted != kDetect) joint = wanted;
      if (wanted == kDetect && slot % 3 == kEnd && joint == kNoJoint &&
          chain.joints[kLower] != kNoJoint)
        joint = joint_at_tip(figure, chain.joints[kLower], chain.tip);
    }
  }
  return limbs;
}

/// Gives a limb the joints that it lacks: an end where its last bone ends, a lower joint halfway.
void add_stand_ins(const Figure& figure, Chain& chain, std::vector<StandIn>& stand_ins) {
  auto& [upper, lower, end] = chain.joints;
  const auto add = [&](int32_t parent, const Vec3& offset) {
    stand_ins.push_back({parent, offset});
    return figure.joint_count() + static_cast<int32_t>(stand_ins.size()) - 1;
  };
  if (lower != kNoJoint) {
    if (end == kNoJoint) end = add(lower, tip_of(figure, lower, upper));
    return;
  }
  const auto to_end = [&](const Pose& pose) {
    return pose.from_to(chain.joints[kUpper], chain.joints[kEnd]);
  };
  Vec3 whole = end == kNoJoint ? tip_of(figure, upper, kNoJoint)
                               : mean_in_frame(figure.samples(), upper, to_end);
  // With no mesh, no end and no end site, it is taken to run on from its parent.
  if (whole.isZero()) whole = tip_of(figure, upper, figure.parent(upper));
  lower = add(upper, whole / 2);
  if (end == kNoJoint) end = add(lower, whole / 2);
}

int32_t find_toes(const Figure& figure, const BodySide& side) {
  const double shin = figure.distance(side.lower_leg, side.foot);
  int32_t joint = side.foot;
  while (figure.is_joint(joint) && figure.distance(side.foot, joint) < kNearestToes * shin) {
    // Separate toes follow the foot.
    if (figure.children(joint).size() > 3) return kNoJoint;
    joint = figure.furthest_child(joint);
  }
  if (!figure.is_joint(joint)) return kNoJoint;
  const bool is_plain = figure.name(joint).has("toe ball") || figure.has_skin(joint);
  return figure.distance(side.foot, joint) < (is_plain ? kFurthestNamedToes : kFurthestToes) * shin
             ? joint
             : kNoJoint;
}

}  // namespace

const Humanoid& HumanoidSearch::require(const char* whose) const {
  if (body) return *body;
  std::string list;
  for (const std::string& role : missing_roles) list += join({list.empty() ? "" : ", ", role});
  fail("not-humanoid",
       {"the ", whose, "'s skeleton is not humanoid: it has no ", list,
        ". If it does, name them in a bone map, with null for a joint that a limb lacks."});
}

HumanoidSearch detect_humanoid(Figure& figure, RoleOverrides given, const char* whose,
                               Warnings& warnings) {
  HumanoidSearch search{.own_joints = figure.joint_count()};
  Warnings own_warnings;
  Limbs limbs = limbs_of(figure, given, own_warnings);
  Humanoid body;
  for (size_t slot = 0; slot < 4; ++slot) {
    const auto kind = static_cast<LimbKind>(slot % 2);
    Chain& chain = limbs[kind][slot / 2];
    const bool is_missing = chain.joints[kUpper] == kNoJoint;
    if (!is_missing) add_stand_ins(figure, chain, search.stand_ins);
    for (const LimbJoint joint : {kUpper, kLower, kEnd}) {
      const size_t role = limb_role(slot / 2, kind, joint);
      body.role(role) = chain.joints[joint];
      if (chain.joints[joint] == kNoJoint) search.missing_roles.push_back(role_name(role));
    }
  }
  if (!search.missing_roles.empty()) return {.missing_roles = search.missing_roles};
  figure.add_joints(search.stand_ins);
  check_roles(figure, body);

  settle_sides(figure, given, body, own_warnings);
  find_torso(figure, given, body);
  if (body.hips == kNoJoint) return {.missing_roles = {role_name(kHipsRole)}};
  for (BodySide& side : body.sides) {
    side.toes = find_toes(figure, side);
    find_fingers(figure, side);
  }
  for (size_t role = 0; role < given.size(); ++role) {
    if (given[role] != kDetect && !is_limb_role(role)) body.role(role) = given[role];
  }
  check_roles(figure, body);
  warnings.insert(warnings.end(), own_warnings.begin(), own_warnings.end());
  search.certainty = assess(figure, body, given, whose, warnings);
  search.body = std::move(body);
  return search;
}

}  // namespace marrow
