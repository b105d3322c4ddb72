#pragma once

#include <array>

#include "retarget/target.h"

namespace marrow {

/// A point or a direction in a node's own frame.
struct OnNode {
  int32_t node = kNoJoint;
  Vec3 local = Vec3::Zero();
};

struct LimbNodes {
  std::array<int32_t, 3> joints{kNoJoint, kNoJoint, kNoJoint};  // by LimbJoint
  OnNode hinge;  // about which the lower bone bends positively

  [[nodiscard]] bool is_whole() const { return std::ranges::count(joints, kNoJoint) == 0; }
};

/// The underside of a foot: its heel, its ball, where its toes leave the floor, and their tip.
using SolePoints = std::array<OnNode, 4>;
using SolePlaces = std::array<Vec3, 4>;

/// What gaits and IK need to know of a humanoid, in the nodes of its armature.
struct Anatomy {
  /// `node_of_bone` is kNoJoint for a bone that is not played. Fails with `not-humanoid`.
  static Anatomy of(const Target& target, std::span<const int32_t> node_of_bone);

  int32_t pelvis = kNoJoint;  // carries both legs and the spine
  std::vector<int32_t> spine;
  std::vector<int32_t> neck;
  int32_t head = kNoJoint;
  std::array<LimbNodes, 2> legs;
  std::array<LimbNodes, 2> arms;
  std::array<SolePoints, 2> soles;
  OnNode leg;  // on the pelvis, and as long as a leg
  OnNode hips_forward;
  OnNode hips_up;
  OnNode head_forward;
  std::vector<OnNode> eyes;  // where each looks
};

}  // namespace marrow
