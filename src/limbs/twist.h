#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// One bone of a limb, and the joints that lie along it.
struct TwistChain {
  struct Link {
    int32_t joint;
    double share;  // of the twist, from the bone above
  };
  int32_t above;
  int32_t bone;
  /// The hand or the foot, whose twist is shared too. Less than zero for an upper bone.
  int32_t next;
  // From the anatomical frame before each, at rest.
  Quat bone_rest;
  Quat next_rest;
  std::vector<Link> links;  // `bone` is the last
};

/// Radians about the bone from one anatomical frame to the next, since rest.
double twist_of(const Quat& from, const Quat& to, const Quat& rest);

/// Sets each link's anatomical frame to the bone's, with that link's share of the twist.
void share_twist(const TwistChain& chain, std::span<Quat> frames);

}  // namespace marrow
