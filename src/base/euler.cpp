#include "base/euler.h"

#include <cmath>

namespace marrow {
namespace {

constexpr double kGimbalLockCosine = 1e-9;

/// The turn of `degrees` that is nearest to `before`, on each axis.
Vec3 unwrapped(const Vec3& degrees, const Vec3& before) {
  return degrees + 360 * ((before - degrees) / 360).array().round().matrix();
}

}  // namespace

Quat from_euler(const Vec3& degrees, EulerOrder order) {
  Quat rotation = Quat::Identity();
  for (const uint8_t axis : order) {
    if (degrees[axis] == 0) continue;
    const double half = degrees[axis] * kRadiansPerDegree / 2;
    Quat turn(std::cos(half), 0, 0, 0);
    turn.coeffs()[axis] = std::sin(half);
    rotation *= turn;
  }
  return rotation;
}

Vec3 euler_near(const Quat& rotation, EulerOrder order, const Vec3& before) {
  const auto [outer, middle, inner] = order;
  const double parity = (outer + 1) % 3 == middle ? 1 : -1;
  const Mat3 m = rotation.toRotationMatrix();
  const double cosine = std::hypot(m(middle, inner), m(inner, inner));
  Vec3 angles;
  angles[outer] = cosine < kGimbalLockCosine
                      ? before[outer] * kRadiansPerDegree
                      : std::atan2(-parity * m(middle, inner), m(inner, inner));
  angles[middle] = std::atan2(parity * m(outer, inner), cosine);
  // The inner angle is found from what the outer leaves, which stays exact at gimbal lock.
  const Vec3 row =
      m.row(middle) * std::cos(angles[outer]) + parity * m.row(inner) * std::sin(angles[outer]);
  angles[inner] = std::atan2(parity * row[outer], row[middle]);
  angles /= kRadiansPerDegree;

  Vec3 over_the_pole = angles.array() + 180;
  over_the_pole[middle] = 180 - angles[middle];
  const Vec3 direct = unwrapped(angles, before);
  const Vec3 over = unwrapped(over_the_pole, before);
  return (over - before).squaredNorm() < (direct - before).squaredNorm() ? over : direct;
}

}  // namespace marrow
