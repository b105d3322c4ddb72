#include "cleanup/legs.h"

#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

constexpr double kMinBoneMetres = 1e-4;
// Short of straight and of folded, where the knee's direction would be lost.
constexpr double kReachMarginMetres = 1e-3;
constexpr double kMinBend = 1e-6;

Vec3 across(const Vec3& vector, const Vec3& unit_axis) {
  return vector - unit_axis * unit_axis.dot(vector);
}

}  // namespace

bool reach(LegPose& leg, const Vec3& target) {
  const Vec3 thigh = leg.knee - leg.hip;
  const Vec3 shin = leg.ankle - leg.knee;
  const double upper = thigh.norm();
  const double lower = shin.norm();
  const double wanted = (target - leg.hip).norm();
  if (upper < kMinBoneMetres || lower < kMinBoneMetres || wanted == 0) return false;

  const Vec3 axis = (target - leg.hip) / wanted;
  Vec3 bend = across(thigh, axis);
  if (bend.norm() < kMinBend) bend = across(leg.thigh * Vec3::UnitZ(), axis);
  if (bend.norm() < kMinBend) return false;

  const double distance = std::max(std::abs(upper - lower) + kReachMarginMetres,
                                   std::min(wanted, upper + lower - kReachMarginMetres));
  const double along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
  const double out = std::sqrt(std::max(0.0, upper * upper - along * along));
  const Vec3 new_thigh = axis * along + bend.normalized() * out;
  const Vec3 new_shin = axis * distance - new_thigh;

  const Quat hip_turn = rotation_between(thigh, new_thigh);
  const Quat shin_turn = rotation_between(hip_turn * shin, new_shin) * hip_turn;
  const Vec3 foot = leg.toe - leg.ankle;
  leg.thigh = hip_turn * leg.thigh;
  leg.shin = shin_turn * leg.shin;
  leg.knee = leg.hip + hip_turn * thigh;
  leg.ankle = leg.knee + shin_turn * shin;
  leg.toe = leg.ankle + foot;
  return true;
}

Track LowerBody::lowest_soles() const {
  Track soles(frames());
  for (size_t f = 0; f < frames(); ++f) soles[f] = lowest_sole(f);
  return soles;
}

void LowerBody::raise(size_t frame, double metres) {
  root[frame].y() += metres;
  for (std::vector<LegPose>& track : legs) {
    LegPose& leg = track[frame];
    for (Vec3* joint : {&leg.hip, &leg.knee, &leg.ankle, &leg.toe}) joint->y() += metres;
  }
}

std::vector<Vec3> ankles_of(std::span<const LegPose> leg) {
  std::vector<Vec3> ankles(leg.size());
  std::ranges::transform(leg, ankles.begin(), &LegPose::ankle);
  return ankles;
}

}  // namespace marrow
