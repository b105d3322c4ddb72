#include "play/look_at.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// From straight ahead of the hips, in degrees.
constexpr double kMostYaw = 85;
constexpr double kMostPitch = 50;
constexpr double kMostEyeDegrees = 25;
// Past this, the look is given up, so that it does not snap from one side to the other.
constexpr double kBehindYaw = 130;
// Of the head's turn.
constexpr double kSpineShare = 0.3;
constexpr double kNeckShare = 0.3;

/// Directions as the hips see them.
struct Bearings {
  Vec3 up;
  Vec3 forward;
  Vec3 left;

  [[nodiscard]] double yaw(const Vec3& way) const {
    return std::atan2(way.dot(left), way.dot(forward)) / kRadiansPerDegree;
  }
  [[nodiscard]] double pitch(const Vec3& way) const {
    return std::asin(std::clamp(unit(way).dot(up), -1.0, 1.0)) / kRadiansPerDegree;
  }
  /// From straight ahead, with no roll.
  [[nodiscard]] Quat turn_to(double yaw_degrees, double pitch_degrees) const {
    return multiply(rotation_about(up, yaw_degrees), rotation_about(left, -pitch_degrees));
  }
};

Vec3 between_eyes(const PosedNodes& nodes, const Anatomy& body) {
  if (body.eyes.empty()) return nodes.origin(body.head);
  return (nodes.origin(body.eyes[0].node) + nodes.origin(body.eyes[1].node)) / 2;
}

void aim_eye(PosedNodes& nodes, const OnNode& eye, const Vec3& ahead, const Vec3& target,
             double weight) {
  const Quat whole = rotation_between(ahead, target - nodes.origin(eye.node));
  const double degrees = std::max(degrees_between(Quat::Identity(), whole), kMostEyeDegrees);
  const Vec3 wanted = rotate(slerp(Quat::Identity(), whole, kMostEyeDegrees / degrees), ahead);
  nodes.turn(eye.node,
             slerp(Quat::Identity(), rotation_between(nodes.vector(eye), wanted), weight));
}

}  // namespace

void look_at(PosedNodes& nodes, const Anatomy& body, const Vec3& target, double weight) {
  if (body.head == kNoJoint) return;
  Bearings hips{nodes.direction(body.hips_up), nodes.direction(body.hips_forward)};
  hips.left = cross(hips.up, hips.forward);
  weight *=
      1 - smooth_ramp(std::abs(hips.yaw(target - between_eyes(nodes, body))), kBehindYaw, 180);
  const Vec3 played = nodes.direction(body.head_forward);

  // Each joint moves the eyes, so what is left to turn is found again for the next.
  double share_left = 1;
  const auto turn = [&](int32_t node, double share) {
    const Vec3 way = target - between_eyes(nodes, body);
    const Vec3 now = nodes.direction(body.head_forward);
    const auto step = [&](double from, double at, double to, double most) {
      const double goal = from + (std::clamp(to, -most, most) - from) * weight;
      return at + (goal - at) * share / share_left;
    };
    const Quat from = hips.turn_to(hips.yaw(now), hips.pitch(now));
    const Quat to =
        hips.turn_to(step(hips.yaw(played), hips.yaw(now), hips.yaw(way), kMostYaw),
                     step(hips.pitch(played), hips.pitch(now), hips.pitch(way), kMostPitch));
    nodes.turn(node, multiply(to, from.conjugate()));
    share_left -= share;
  };
  for (const int32_t node : body.spine) turn(node, kSpineShare / std::ssize(body.spine));
  for (const int32_t node : body.neck) turn(node, kNeckShare / std::ssize(body.neck));
  turn(body.head, share_left);

  const Vec3 ahead = nodes.direction(body.head_forward);
  for (const OnNode& eye : body.eyes) aim_eye(nodes, eye, ahead, target, weight);
}

}  // namespace marrow
