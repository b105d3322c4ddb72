#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// A candidate for one limb. Scores are sums of evidence in one unit, in which a plain name is
/// worth kPlainName.
struct Chain {
  /// By LimbJoint. A limb may end at its lower joint, or be its upper joint alone.
  std::array<int32_t, 3> joints;
  /// Without an end: from the last joint to where its bone ends, in that joint's frame.
  Vec3 tip = Vec3::Zero();
  double upper_length = 0;
  double lower_length = 0;
  double end_length = 0;  // of the hand or the foot
  /// Zero for a straight limb with two equal bones, and less for all that is odd.
  double shape = 0;
  /// By LimbKind: what its names are worth.
  std::array<double, 2> names{};
  /// Its names are enough to overrule proportions that no person has.
  bool is_plainly_named = false;

  [[nodiscard]] double length() const { return upper_length + lower_length; }
  /// The same wherever along a limb its end is taken to be.
  [[nodiscard]] double size() const { return length() + end_length; }
  [[nodiscard]] double score() const { return shape + std::max(names[kArm], names[kLeg]); }
  [[nodiscard]] double rank() const { return rank_of(size(), score()); }
  static double rank_of(double size, double score) { return size * std::max(0.05, 1 + score / 4); }
  [[nodiscard]] bool is_variant_of(const Chain& other) const {
    return joints[kLower] != kNoJoint && joints[kLower] == other.joints[kLower];
  }
};

/// The best few, best first. `given` roles count as names that outweigh all else. With
/// `heeds_skin`, a limb must move some of the mesh.
std::vector<Chain> likely_chains(const Figure& figure, RoleOverrides given, bool heeds_skin);

}  // namespace marrow
