#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "humanoid/names.h"
#include "model/skeleton.h"

namespace marrow {

/// Thumb to little finger, three joints each, from the hand outward.
constexpr size_t kFingers = 5;
constexpr size_t kFingerJoints = 3;

/// The joints of one side of a body. A part that the body lacks is kNoJoint.
struct BodySide {
  int32_t shoulder = kNoJoint;
  int32_t upper_arm = kNoJoint;
  int32_t lower_arm = kNoJoint;
  int32_t hand = kNoJoint;
  int32_t upper_leg = kNoJoint;
  int32_t lower_leg = kNoJoint;
  int32_t foot = kNoJoint;
  int32_t toes = kNoJoint;
  std::array<int32_t, kFingers * kFingerJoints> fingers{-1, -1, -1, -1, -1, -1, -1, -1,
                                                        -1, -1, -1, -1, -1, -1, -1};

  /// By LimbJoint.
  [[nodiscard]] std::array<int32_t, 3> limb(LimbKind kind) const {
    return kind == kArm ? std::array{upper_arm, lower_arm, hand}
                        : std::array{upper_leg, lower_leg, foot};
  }
};

/// Roles as a flat list: hips, head, then the left side's in BodySide's order, then the right's.
constexpr size_t kSideRoles = 8 + kFingers * kFingerJoints;
constexpr size_t kRoles = 2 + 2 * kSideRoles;

/// Which joint of a skeleton plays which role.
struct Humanoid {
  int32_t hips = kNoJoint;
  std::vector<int32_t> spine;  // from above the hips up to the chest
  std::vector<int32_t> neck;
  int32_t head = kNoJoint;
  std::array<BodySide, 2> sides;  // left, right

  int32_t& role(size_t index);
  [[nodiscard]] int32_t role(size_t index) const {
    return const_cast<Humanoid&>(*this).role(index);
  }

  /// The joint that carries the arms.
  [[nodiscard]] int32_t chest() const { return spine.empty() ? hips : spine.back(); }
};

/// VRM's name for a role, such as "leftUpperArm".
std::string role_name(size_t index);

constexpr size_t kHipsRole = 0;
constexpr size_t kHeadRole = 1;

constexpr size_t limb_role(size_t side, LimbKind kind, size_t joint) {
  return 2 + side * kSideRoles + (kind == kArm ? 1 : 4) + joint;
}

/// Whether it is one of a limb's three joints. A body that lacks one has a stand-in for it.
bool is_limb_role(size_t index);

/// The role that this one hangs from in a whole body, but for the spine and neck. kRoles for the
/// hips.
size_t role_above(size_t index);

/// What a caller says of each role: a joint, kNoJoint, or kDetect. Empty detects them all.
constexpr int32_t kDetect = -2;
using RoleOverrides = std::span<const int32_t>;

}  // namespace marrow
