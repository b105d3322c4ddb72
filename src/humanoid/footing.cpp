#include "humanoid/footing.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

constexpr double kMostMoments = 120;
// Moments fall on the same times at any rate, so that the same motion gets the same floor.
constexpr double kTickSeconds = 1.0 / 30;
constexpr double kSpeedSeconds = 3 * kTickSeconds;
// Lengths here are in legs.
constexpr double kStillLegsPerSecond = 0.3;
constexpr double kStandingHipHeight = 0.45;
constexpr double kShortestStep = 0.15;
// Half a usual person's thickness at each part, and from the ball of a foot to its sole.
constexpr double kTrunkRadius = 0.12;
constexpr double kKneeRadius = 0.07;
constexpr double kArmRadius = 0.04;
constexpr double kSoleThickness = 0.03;

}  // namespace

Footing::Footing(const Clip& clip, const Humanoid& body, const BodyFrames& frames)
    : leg_(frames.leg_length), ankle_rise_(ankle_rise(frames)) {
  const auto& [left, right] = body.sides;
  std::vector<int32_t> used{body.head};
  for (const BodySide& side : body.sides) {
    for (const LimbKind kind : {kArm, kLeg})
      std::ranges::copy(side.limb(kind), std::back_inserter(used));
  }
  WorldPose pose(clip, used);
  const auto at = [&](int32_t joint) -> const Vec3& { return pose.positions()[joint]; };
  const auto foot = [&](size_t s) -> Moment::Foot {
    const BodySide& side = body.sides[s];
    const Quat frame = multiply(pose.rotations()[side.foot], frames.anatomical[side.foot]);
    return {at(side.upper_leg), at(side.foot), at(side.foot) + rotate(frame, frames.balls[s]),
            rotate(frame, Vec3::UnitY()), true};
  };
  const auto frame_at = [&](double seconds) {
    return static_cast<size_t>(std::round(seconds / clip.frame_time));
  };
  const double ticks = std::round(clip.frame_count * clip.frame_time / kTickSeconds);
  const double step = std::floor(ticks / kMostMoments + 1) * kTickSeconds;
  const size_t lag = std::max<size_t>(1, frame_at(kSpeedSeconds));
  const double still = kStillLegsPerSecond * leg_ * static_cast<double>(lag) * clip.frame_time;
  for (size_t i = 0, f = 0; f < clip.frame_count; f = frame_at(++i * step)) {
    pose.move_to(f);
    const Vec3 hips = (at(left.upper_leg) + at(right.upper_leg)) / 2;
    const Vec3 shoulders = (at(left.upper_arm) + at(right.upper_arm)) / 2;
    Moment& moment = moments_.emplace_back(
        Moment{i * step,
               {foot(0), foot(1)},
               hips,
               shoulders,
               {{{hips, kTrunkRadius},
                 {shoulders, kTrunkRadius},
                 {body.head == kNoJoint ? shoulders : at(body.head), kTrunkRadius},
                 {at(left.lower_leg), kKneeRadius},
                 {at(right.lower_leg), kKneeRadius},
                 {at(left.lower_arm), kArmRadius},
                 {at(right.lower_arm), kArmRadius},
                 {at(left.hand), kArmRadius},
                 {at(right.hand), kArmRadius}}}});
    // A clip that is too short to show a speed is a pose.
    if (clip.frame_count <= lag) continue;
    const bool has_later = f + lag < clip.frame_count;
    if (has_later) pose.move_to(f + lag);
    for (size_t s = 0; s < 2; ++s) {
      Moment::Foot& now = moment.feet[s];
      const Moment::Foot later = foot(s);
      now.is_still = has_later && std::min((later.ankle - now.ankle).norm(),
                                           (later.ball - now.ball).norm()) < still;
    }
  }
}

double Footing::sole(const Moment::Foot& foot, const Vec3& up) const {
  return std::min(foot.ankle.dot(up) - ankle_rise_, foot.ball.dot(up));
}

const Moment::Foot& Footing::lower_foot(const Moment& moment, const Vec3& up) const {
  return moment.feet[sole(moment.feet[0], up) <= sole(moment.feet[1], up) ? 0 : 1];
}

bool Footing::stands(const Moment& moment, const Vec3& up) const {
  const Moment::Foot& foot = lower_foot(moment, up);
  return (foot.hip - foot.ankle).dot(up) > kStandingHipHeight * leg_;
}

double Footing::underside(const Moment& moment, const Vec3& up) const {
  double lowest = sole(lower_foot(moment, up), up);
  for (const Moment::Part& part : moment.parts)
    lowest = std::min(lowest, part.centre.dot(up) - (part.radius - kSoleThickness) * leg_);
  return lowest;
}

std::vector<const Moment*> Footing::plants(const Vec3& up) const {
  std::vector<const Moment*> found;
  for (const Moment& moment : moments_) {
    if (stands(moment, up) && lower_foot(moment, up).is_still) found.push_back(&moment);
  }
  return found;
}

bool Footing::walks(std::span<const Moment* const> plants, const Vec3& up) const {
  // Of the left foot, the right foot and the hips.
  std::array<Box3, 3> places;
  for (const Moment* moment : plants) {
    for (size_t s = 0; s < 2; ++s) {
      if (moment->feet[s].is_still) places[s].extend(across(moment->feet[s].ankle, up));
    }
    places[2].extend(across(moment->hips, up));
  }
  return std::ranges::all_of(places, [&](const Box3& box) {
    return !box.isEmpty() && box.sizes().norm() > kShortestStep * leg_;
  });
}

}  // namespace marrow
