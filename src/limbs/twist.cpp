#include "limbs/twist.h"

#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// A half turn has no direction, so a share of it would jump. Nor has the twist of a bone that is
// swung right round. Near either, the joint keeps its twist.
constexpr double kFullTwistRadians = 130 * kRadiansPerDegree;
constexpr double kNoSwingCosine = 0.15;
constexpr double kFullSwingCosine = 0.35;

}  // namespace

double twist_of(const Quat& from, const Quat& to, const Quat& rest) {
  const Quat turn = multiply(rest.conjugate(), multiply(from.conjugate(), to));
  const double angle = 2 * std::atan(turn.y() / (turn.w() + std::copysign(1e-12, turn.w())));
  const double swing_cosine = std::sqrt(turn.y() * turn.y() + turn.w() * turn.w());
  return angle * (1 - smooth_ramp(std::abs(angle), kFullTwistRadians, std::numbers::pi)) *
         smooth_ramp(swing_cosine, kNoSwingCosine, kFullSwingCosine);
}

void share_twist(const TwistChain& chain, std::span<Quat> frames) {
  const Quat bone = frames[chain.bone];
  const double own = twist_of(frames[chain.above], bone, chain.bone_rest);
  const double next = chain.next < 0 ? 0 : twist_of(bone, frames[chain.next], chain.next_rest);
  for (const TwistChain::Link& link : chain.links) {
    const double half = (link.share * (own + next) - own) / 2;
    frames[link.joint] = multiply(bone, Quat(std::cos(half), 0, std::sin(half), 0));
  }
}

}  // namespace marrow
