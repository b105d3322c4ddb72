#include "humanoid/detect.h"

#include <algorithm>

#include "base/rotation.h"
#include "humanoid/fingers.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

// Heights above the shoulders, as shares of the torso: where a skull begins, and is past its joint.
constexpr double kMinHeadHeight = 0.15;
constexpr double kMaxHeadHeight = 0.6;

void apply(RoleOverrides given, Humanoid& body) {
  for (size_t role = 0; role < given.size(); ++role) {
    if (given[role] != kDetect) body.role(role) = given[role];
  }
}

/// Each role must hang from the one before it, some way off.
void check_chain(const Figure& figure, const Humanoid& body, std::initializer_list<size_t> roles) {
  size_t above = *roles.begin();
  for (const size_t role : std::span(roles).subspan(1)) {
    const int32_t joint = body.role(role);
    if (joint == kNoJoint) continue;
    const int32_t top = body.role(above);
    const bool is_bone = is_limb_role(above) && is_limb_role(role);
    if (top == kNoJoint || top == joint || !figure.contains(top, joint) ||
        (is_bone && !(figure.distance(top, joint) > 0))) {
      fail("bad-bone-map", {role_name(role), " (joint ", joint, ") must be below ",
                            role_name(above), " (joint ", top, "). Correct the bone map."});
    }
    above = role;
  }
}

void check_roles(const Figure& figure, const Humanoid& body) {
  for (size_t role = 0; role < kRoles; ++role) {
    for (size_t other = 0; other < role; ++other) {
      if (body.role(role) == kNoJoint || body.role(role) != body.role(other)) continue;
      fail("bad-bone-map", {role_name(other), " and ", role_name(role), " are both joint ",
                            body.role(role), ". Correct the bone map."});
    }
  }
  check_chain(figure, body, {0, 1});
  for (const size_t side : {size_t{2}, 2 + kSideRoles}) {
    check_chain(figure, body, {0, side, side + 1, side + 2, side + 3});
    check_chain(figure, body, {0, side + 4, side + 5, side + 6, side + 7});
    for (size_t first = side + 8; first < side + kSideRoles; first += kFingerJoints) {
      check_chain(figure, body, {side + 3, first, first + 1, first + 2});
    }
  }
}

/// The last joint on the way to the arm that is far enough from it to swing it.
int32_t find_shoulder(const Figure& figure, int32_t chest, const BodySide& side) {
  const double upper_arm = figure.distance(side.upper_arm, side.lower_arm);
  int32_t shoulder = kNoJoint;
  for (const int32_t joint : figure.between(chest, side.upper_arm)) {
    // A robot's first motor swings the arm itself.
    if (figure.named(joint, "pitch")) continue;
    const double share = figure.distance(joint, side.upper_arm) / upper_arm;
    if (share > (shoulder == kNoJoint ? 0.05 : 0.4)) shoulder = joint;
  }
  return shoulder;
}

int32_t find_toes(const Figure& figure, const BodySide& side) {
  const double shin = figure.distance(side.lower_leg, side.foot);
  int32_t joint = side.foot;
  while (figure.is_joint(joint) && figure.distance(side.foot, joint) < 0.1 * shin) {
    // Separate toes follow the foot.
    if (figure.children(joint).size() > 3) return kNoJoint;
    joint = figure.furthest_child(joint);
  }
  return figure.is_joint(joint) && figure.distance(side.foot, joint) < shin ? joint : kNoJoint;
}

int32_t find_head(const Figure& figure, const Humanoid& body, int32_t chest) {
  const auto& [left, right] = body.sides;
  const auto off_limbs = [&](int32_t joint) {
    return std::ranges::none_of(
        std::array{left.upper_arm, right.upper_arm, left.upper_leg, right.upper_leg},
        [&](int32_t limb) { return figure.common_ancestor(joint, limb) > chest; });
  };
  const auto height = [&](int32_t joint) {
    return mean_over(figure.samples(), [&](const Pose& pose) {
      const Vec3 torso = torso_vector(body, pose);
      const Vec3 above = pose.from_to(left.upper_arm, joint) + pose.from_to(right.upper_arm, joint);
      return above.dot(torso) / (2 * torso.squaredNorm());
    });
  };
  std::vector<int32_t> candidates;
  for (int32_t joint = chest + 1; joint < figure.joint_count(); ++joint) {
    if (!figure.contains(chest, joint) || !off_limbs(joint)) continue;
    if (figure.named(joint, "head 頭") && height(joint) > 0) return joint;
    candidates.push_back(joint);
  }
  int32_t head = kNoJoint;
  double best = 0;
  for (const int32_t joint : candidates) {
    const double here = height(joint);
    if (here <= best || (head != kNoJoint && here > kMaxHeadHeight)) continue;
    head = joint;
    best = here;
    // Eyes, jaw and hair branch off the skull.
    if (here > kMinHeadHeight && figure.children(joint).size() > 1) break;
  }
  return head;
}

void add_torso_chains(const Figure& figure, Humanoid& body, int32_t chest) {
  if (chest != body.hips) {
    body.spine = figure.between(body.hips, chest);
    body.spine.push_back(chest);
  }
  std::erase_if(body.spine, [&](int32_t joint) {
    return std::ranges::any_of(body.sides, [&](const BodySide& side) {
      return figure.contains(joint, side.upper_leg) || joint == side.shoulder;
    });
  });
  if (body.head != kNoJoint && figure.contains(chest, body.head)) {
    body.neck = figure.between(chest, body.head);
  }
}

}  // namespace

const Humanoid& HumanoidSearch::require(const char* whose) const {
  if (body) return *body;
  std::string list;
  for (const std::string& role : missing_roles) list += join({list.empty() ? "" : ", ", role});
  fail("not-humanoid", {"the ", whose, "'s skeleton is not humanoid: it has no ", list,
                        ". If it does, name them in a bone map."});
}

HumanoidSearch detect_humanoid(const Figure& figure, RoleOverrides given, Warnings& warnings) {
  bool limbs_given = !given.empty();
  for (size_t role = 0; role < given.size(); ++role) {
    if (is_limb_role(role) && given[role] == kDetect) limbs_given = false;
  }
  Humanoid body = limbs_given ? Humanoid() : find_limbs(figure, warnings);
  apply(given, body);
  HumanoidSearch search;
  for (size_t role = 0; role < kRoles; ++role) {
    if (is_limb_role(role) && body.role(role) == kNoJoint)
      search.missing_roles.push_back(role_name(role));
  }
  if (!search.missing_roles.empty()) return search;

  const auto& [left, right] = body.sides;
  const int32_t chest = figure.common_ancestor(left.upper_arm, right.upper_arm);
  body.hips =
      figure.common_ancestor(chest, figure.common_ancestor(left.upper_leg, right.upper_leg));
  check_roles(figure, body);
  body.head = find_head(figure, body, chest);
  for (BodySide& side : body.sides) {
    side.shoulder = find_shoulder(figure, chest, side);
    side.toes = find_toes(figure, side);
    find_fingers(figure, side);
  }
  apply(given, body);
  check_roles(figure, body);
  add_torso_chains(figure, body, chest);
  search.body = std::move(body);
  return search;
}

}  // namespace marrow
