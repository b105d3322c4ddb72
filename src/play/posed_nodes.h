#pragma once

#include "play/anatomy.h"
#include "play/animator.h"

namespace marrow {

/// An animator's pose as it stands in the world, for IK to read and change.
class PosedNodes {
 public:
  /// `placement` and `anchor` are as for Animator::worlds.
  PosedNodes(Animator& animator, Affine placement, int32_t anchor);

  [[nodiscard]] Affine matrix(int32_t node) const;
  [[nodiscard]] Vec3 origin(int32_t node) const;
  [[nodiscard]] Vec3 point(const OnNode& on) const;
  /// Scaled as its node is.
  [[nodiscard]] Vec3 vector(const OnNode& on) const;
  [[nodiscard]] Vec3 direction(const OnNode& on) const;
  [[nodiscard]] bool carries(int32_t ancestor, int32_t node) const;

  /// About the node's own origin.
  void turn(int32_t node, const Quat& rotation);
  void move(int32_t node, const Vec3& by);

  /// Two-bone IK: brings a limb's end to `target`, or as near as it reaches. Returns how far its
  /// lower bone has turned. A limb that lacks a joint is left as it is.
  Quat bend(const LimbNodes& limb, const Vec3& target);
  /// The same, for `weight` of the way.
  void reach_towards(const LimbNodes& limb, const Vec3& target, double weight);

 private:
  Animator* animator_;
  std::span<const int32_t> parents_;
  Affine placement_;
  int32_t anchor_;
};

}  // namespace marrow
