#include "limbs/two_bone_ik.h"

#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

constexpr double kMinBoneMetres = 1e-4;
constexpr double kMinBend = 1e-6;

void turn_bones(LegPose& leg, const Quat& hip_turn, const Quat& shin_turn) {
  const Vec3 shin = leg.ankle - leg.knee;
  const Vec3 foot = leg.toe - leg.ankle;
  leg.thigh = multiply(hip_turn, leg.thigh);
  leg.shin = multiply(shin_turn, leg.shin);
  leg.knee = leg.hip + rotate(hip_turn, leg.knee - leg.hip);
  leg.ankle = leg.knee + rotate(shin_turn, shin);
  leg.toe = leg.ankle + foot;
}

/// Puts the ankle `distance` along `axis` from the hip, with the knee off to the side of `bend`.
void fold(LegPose& leg, const Vec3& axis, const Vec3& bend, double distance) {
  const Vec3 thigh = leg.knee - leg.hip;
  const Vec3 shin = leg.ankle - leg.knee;
  const double upper = thigh.norm();
  const double lower = shin.norm();
  const double along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
  const double out = std::sqrt(std::max(0.0, upper * upper - along * along));
  const Vec3 new_thigh = axis * along + unit(bend) * out;
  const Quat hip_turn = rotation_between(thigh, new_thigh);
  const Quat knee_turn = rotation_between(rotate(hip_turn, shin), axis * distance - new_thigh);
  turn_bones(leg, hip_turn, multiply(knee_turn, hip_turn));
}

}  // namespace

bool reach(LegPose& leg, const Vec3& target, double margin) {
  const double upper = (leg.knee - leg.hip).norm();
  const double lower = (leg.ankle - leg.knee).norm();
  const double wanted = (target - leg.hip).norm();
  if (upper < kMinBoneMetres || lower < kMinBoneMetres || wanted == 0) return false;
  const Vec3 axis = (target - leg.hip) / wanted;
  Vec3 bend = across(leg.knee - leg.hip, axis);
  if (bend.norm() < kMinBend) bend = across(rotate(leg.thigh, Vec3::UnitZ()), axis);
  if (bend.norm() < kMinBend) return false;
  fold(leg, axis, bend,
       std::max(std::min(wanted, upper + lower - margin), std::abs(upper - lower) + margin));
  return true;
}

}  // namespace marrow
