#include "play/foot_placer.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// Lengths are in legs, and speeds in legs a second.
// A sole is planted up to the first height, and free from the second.
constexpr double kGroundedHeight = 0.03;
constexpr double kFreeHeight = 0.06;
// Of a swinging foot, which a blend may drag along the floor.
constexpr double kClearance = 0.02;
// A low foot that outruns the body is swinging. This is for a body that stands.
constexpr double kLeastSwingSpeed = 0.1;
constexpr double kLongestHold = 0.25;
constexpr double kReleaseSeconds = 0.08;
constexpr double kHalfFootWidth = 0.04;
constexpr double kSteepestSlope = 1;
// Beyond the steepest slope, a step is climbed or left at this speed.
constexpr double kStepSpeed = 2;
// Ground further below than this has been jumped off.
constexpr double kDeepestReach = 0.6;
// Short of straight, where a knee would snap.
constexpr double kLongestLeg = 0.995;

Vec3 level(const Vec3& v) { return {v.x(), 0, v.z()}; }

/// The slope that holds on both sides of a point. At the edge of a step, that is none.
double slope_across(const Vec3& before, const Vec3& at, const Vec3& after) {
  const double a = (at.y() - before.y()) / horizontal_distance(at, before);
  const double b = (after.y() - at.y()) / horizontal_distance(after, at);
  if (!(a * b > 0)) return 0;
  return std::clamp(std::abs(a) < std::abs(b) ? a : b, -kSteepestSlope, kSteepestSlope);
}

/// Of something that dies away: nearly exp(-x), without the 2 kB of that function's table.
double left_after(double x) { return 1 / (1 + x + x * x / 2); }

double approach(double from, double to, double most) {
  return from + std::clamp(to - from, -most, most);
}

}  // namespace

double FootPlacer::lowest_of(const Foot& foot) const {
  return foot.sole[foot.lowest].y() - floor_.y();
}

void FootPlacer::hold_foot(Foot& foot, const SolePlaces& sole, double body_speed) {
  if (!has_history_) foot.sole = sole;
  // The foot rolls over the point that has stayed lowest.
  const auto stayed = [&](size_t i) { return std::max(sole[i].y(), foot.sole[i].y() + rise_); };
  size_t pivot = 0;
  for (size_t i = 0; i < sole.size(); ++i) {
    if (stayed(i) < stayed(pivot)) pivot = i;
    if (sole[i].y() < sole[foot.lowest].y()) foot.lowest = i;
  }
  const Vec3 slip = level(sole[pivot] - foot.sole[pivot]);
  foot.sole = sole;
  if (!has_history_) foot.hold.setZero();
  if (has_history_ && seconds_ == 0) return;
  const double swing_speed = body_speed + kLeastSwingSpeed * leg_;
  const double speed = has_history_ ? slip.norm() / seconds_ : 0;
  const double plant =
      (1 - smooth_ramp(lowest_of(foot), kGroundedHeight * leg_, kFreeHeight * leg_)) *
      (1 - smooth_ramp(speed, 0.9 * swing_speed, 1.2 * swing_speed));
  // It stops before it comes down, and lifts before it leaves.
  const double grip = smooth_ramp(plant, 0, 0.5);
  foot.down = smooth_ramp(plant, 0.5, 1);
  foot.clearance = kClearance * leg_ * smooth_ramp(body_speed, 0, kLeastSwingSpeed * leg_);
  foot.hold -= slip * grip;
  foot.hold *= left_after((1 - grip) * seconds_ / kReleaseSeconds);
  foot.hold /= std::max(1.0, foot.hold.norm() / (kLongestHold * leg_));
}

void FootPlacer::probe(const PosedNodes& nodes, const Anatomy& body, const Vec3& floor,
                       double seconds) {
  leg_ = nodes.vector(body.leg).norm();
  seconds_ = std::abs(seconds);
  moved_ = horizontal_distance(floor, floor_);
  rise_ = has_history_ ? floor.y() - floor_.y() : 0;
  floor_ = floor;
  // It was put somewhere else, or its clip was.
  if (moved_ > leg_ || seconds == 0) has_history_ = has_history_ && moved_ == 0;
  for (size_t side = 0; side < 2; ++side) {
    Foot& foot = feet_[side];
    SolePlaces sole;
    for (size_t i = 0; i < sole.size(); ++i) sole[i] = nodes.point(body.soles[side][i]);
    hold_foot(foot, sole, seconds_ > 0 ? moved_ / seconds_ : 0);
    const Vec3 ball = foot.sole[1] + foot.hold;
    const Vec3 along = unit(level(foot.sole[1] - foot.sole[0]));
    const Vec3 aside = cross(Vec3::UnitY(), along) * (kHalfFootWidth * leg_);
    const double ahead = std::max((foot.sole[2] - foot.sole[1]).dot(along), kHalfFootWidth * leg_);
    std::ranges::copy(
        std::array<Vec3, kProbesPerFoot>{ball, foot.sole[0] + foot.hold, ball + along * ahead,
                                         ball - aside, ball + aside},
        &probes[side * kProbesPerFoot]);
  }
}

void FootPlacer::find_ground(Foot& foot, std::span<const Vec3> under) const {
  const Vec3 gradient =
      unit(level(under[0] - under[1])) * slope_across(under[1], under[0], under[2]) +
      unit(level(under[4] - under[3])) * slope_across(under[3], under[0], under[4]);
  // The plane of that slope, on whatever stands highest.
  double height = -INFINITY;
  for (const Vec3& probe : under) {
    const double seen = probe.y() - gradient.dot(probe - under[0]);
    if (std::isfinite(seen)) height = std::max(height, seen);
  }
  if (std::isinf(height)) height = floor_.y();
  Vec3 normal = unit(Vec3::UnitY() - gradient);
  if (has_history_ && seconds_ > 0) {
    const double climb = horizontal_distance(under[0], foot.spot) * kSteepestSlope;
    // A foot never passes through a step, however low it swings.
    height = std::max(approach(foot.spot.y(), height, climb + kStepSpeed * leg_ * seconds_),
                      height - std::max(lowest_of(foot), 0.0));
    const double kept = left_after(seconds_ / (kReleaseSeconds / 4));
    normal = unit(normal + (foot.normal - normal) * kept);
  }
  foot.spot = {under[0].x(), height, under[0].z()};
  foot.normal = normal;
}

void FootPlacer::place(PosedNodes& nodes, const Anatomy& body, double weight) {
  for (size_t side = 0; side < 2; ++side) {
    find_ground(feet_[side], std::span(probes).subspan(side * kProbesPerFoot, kProbesPerFoot));
  }
  const double depth = floor_.y() - std::max(feet_[0].spot.y(), feet_[1].spot.y());
  weight *= 1 - smooth_ramp(depth, kDeepestReach * leg_, 2 * kDeepestReach * leg_);

  std::array<Vec3, 2> ankles;
  std::array<Quat, 2> tilts;
  const double mean = (feet_[0].spot.y() + feet_[1].spot.y()) / 2;
  double base = has_history_ && seconds_ > 0
                    ? approach(floor_under_pelvis_, mean,
                               moved_ * kSteepestSlope + kStepSpeed / 2 * leg_ * seconds_)
                    : mean;
  for (size_t side = 0; side < 2; ++side) {
    const Foot& foot = feet_[side];
    const LimbNodes& leg = body.legs[side];
    if (!leg.is_whole()) continue;
    // Blending leaves a planted sole a little off the floor.
    const double height = lowest_of(foot);
    const double settle = height - std::max(height, foot.clearance) * (1 - foot.down);
    const Vec3 pivot(foot.sole[1].x(), floor_.y() + settle, foot.sole[1].z());
    const Vec3 ankle = nodes.origin(leg.joints[2]);
    tilts[side] = rotation_between(Vec3::UnitY(), foot.normal);
    ankles[side] = foot.spot + rotate(tilts[side], ankle - pivot);

    const Vec3 hip = nodes.origin(leg.joints[0]);
    const Vec3 knee = nodes.origin(leg.joints[1]);
    const double length =
        std::max(kLongestLeg * ((knee - hip).norm() + (ankle - knee).norm()), (ankle - hip).norm());
    const double out = std::min(horizontal_distance(hip, ankles[side]), 0.8 * length);
    const double highest = ankles[side].y() + std::sqrt(length * length - out * out);
    // A foot in the air may fall short by as much as it is up.
    base = std::min(base, highest - hip.y() + floor_.y() + std::max(height - settle, 0.0));
    ankles[side] = ankle + (ankles[side] - ankle) * weight;
  }
  floor_under_pelvis_ = base;
  has_history_ = true;

  nodes.move(body.pelvis, Vec3(0, (base - floor_.y()) * weight, 0));
  for (size_t side = 0; side < 2; ++side) {
    if (!body.legs[side].is_whole()) continue;
    const Quat turned = nodes.bend(body.legs[side], ankles[side]);
    nodes.turn(body.legs[side].joints[2],
               multiply(slerp(Quat::Identity(), tilts[side], weight), turned.conjugate()));
  }
}

}  // namespace marrow
