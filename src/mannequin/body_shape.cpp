#include "mannequin/body_shape.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

using Sections = std::vector<Loft::Section>;

constexpr int kX = 0;
constexpr int kY = 1;
constexpr int kZ = 2;
constexpr double kFarMetres = 10;
constexpr double kFingersStartMetres = 0.7;
constexpr double kFingerFilletMetres = 0.006;
constexpr double kThumbFilletMetres = 0.014;
constexpr double kFingerTaper = 0.07;  // for each segment
constexpr double kSoleEdgeMetres = 0.012;
// Rounds the crease that mirroring would leave down the middle.
constexpr double kSeamMetres = 0.006;

double smooth_min(double a, double b, double fillet) {
  const double overlap = std::max(0.0, 1 - std::abs(a - b) / fillet);
  return std::min(a, b) - overlap * overlap * overlap * fillet / 6;
}

/// 0 below -1 and 1 above 1.
double ease(double x) { return smooth_ramp(x, -1, 1); }

struct FingerHit {
  double distance = kFarMetres;
  double along = 0;  // in segments from the knuckle
};

FingerHit nearest_on(const Finger& finger, const Vec3& point) {
  FingerHit best;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3 segment = finger.points[i + 1] - finger.points[i];
    const Vec3 from_start = point - finger.points[i];
    const double t = std::clamp(from_start.dot(segment) / segment.squaredNorm(), 0.0, 1.0);
    const double along = static_cast<double>(i) + t;
    const double radius = finger.radius * (1 - kFingerTaper * along);
    const double distance = (from_start - segment * t).norm() - radius;
    if (distance < best.distance) best = {distance, along};
  }
  return best;
}

Vec3 folded(const Vec3& point) {
  return {std::sqrt(point.x() * point.x() + kSeamMetres * kSeamMetres), point.y(), point.z()};
}

}  // namespace

BodyShape::BodyShape() {
  add_trunk();
  add_head();
  add_leg();
  add_arm();
}

// Sections read: along the axis; then centre and radius on each of the other two axes.
// clang-format off
void BodyShape::add_trunk() {
  const int32_t hips = body_joint("Hips");
  const int32_t chest = body_joint("Spine2");
  parts_.push_back({Loft(kY, Sections{{0.96, 0, 0.148, -0.010, 0.100},
                                      {1.04, 0, 0.146, -0.002, 0.098},
                                      {1.14, 0, 0.130,  0.002, 0.091},
                                      {1.24, 0, 0.142,  0.000, 0.102},
                                      {1.34, 0, 0.163, -0.004, 0.116},
                                      {1.41, 0, 0.173, -0.007, 0.121}}, {0.095, 0.145}),
                    0.01,
                    {{hips}, {body_joint("Spine"), 1.09, 0.08}, {body_joint("Spine1"), 1.21, 0.08},
                     {chest, 1.33, 0.08}}});
  // The seat, then the slope from neck to shoulder.
  parts_.push_back({Loft(kY, Sections{{0.94, 0.052, 0.092, -0.036, 0.084},
                                      {0.95, 0.052, 0.092, -0.036, 0.084}}, {0.10, 0.12}),
                    0.04, {{body_joint("LeftUpLeg")}, {hips, 0.89, 0.09}}});
  parts_.push_back({Loft(kX, Sections{{0.00, 1.515, 0.072, -0.040, 0.056},
                                      {0.08, 1.505, 0.058, -0.036, 0.054},
                                      {0.17, 1.495, 0.042, -0.028, 0.048}}, {0.02, 0.04}),
                    0.05, {{chest}, {body_joint("LeftShoulder"), 0.09, 0.07}}});
}

void BodyShape::add_head() {
  const int32_t head = body_joint("Head");
  parts_.push_back({Loft(kY, Sections{{1.53, 0, 0.060, -0.028, 0.060},
                                      {1.62, 0, 0.053, -0.016, 0.055},
                                      {1.70, 0, 0.054, -0.010, 0.058}}, {0.04, 0.04}),
                    0.04,
                    {{body_joint("Spine2")}, {body_joint("Neck"), 1.565, 0.04}, {head, 1.665, 0.04}}});
  // The skull, and a face that leans forward so that the head shows where it looks.
  parts_.push_back({Loft(kY, Sections{{1.764, 0, 0.077, 0.000, 0.097},
                                      {1.765, 0, 0.077, 0.000, 0.097}}, {0.092, 0.094}),
                    0.03, {{head}}});
  parts_.push_back({Loft(kY, Sections{{1.725, 0, 0.062, 0.034, 0.067},
                                      {1.726, 0, 0.062, 0.034, 0.067}}, {0.098, 0.07}),
                    0.04, {{head}}});
}

void BodyShape::add_leg() {
  const int32_t foot = body_joint("LeftFoot");
  parts_.push_back({Loft(kY, Sections{{0.09, 0.095, 0.030, -0.002, 0.037},
                                      {0.16, 0.095, 0.030, -0.003, 0.035},
                                      {0.28, 0.097, 0.044, -0.012, 0.048},
                                      {0.40, 0.098, 0.057, -0.019, 0.063},
                                      {0.49, 0.096, 0.050, -0.004, 0.053},
                                      {0.55, 0.095, 0.052,  0.005, 0.056},
                                      {0.64, 0.095, 0.063,  0.008, 0.068},
                                      {0.78, 0.095, 0.079,  0.008, 0.087},
                                      {0.89, 0.092, 0.083,  0.002, 0.091}}, {0.04, 0.19}),
                    0.04,
                    {{foot}, {body_joint("LeftLeg"), 0.10, 0.035},
                     {body_joint("LeftUpLeg"), 0.54, 0.055}, {body_joint("Hips"), 0.97, 0.09}}});
  parts_.push_back({Loft(kZ, Sections{{-0.02, 0.095, 0.033, 0.030, 0.046},
                                      { 0.04, 0.096, 0.037, 0.034, 0.056},
                                      { 0.10, 0.098, 0.044, 0.020, 0.042},
                                      { 0.15, 0.099, 0.049, 0.013, 0.029},
                                      { 0.18, 0.097, 0.046, 0.011, 0.023}}, {0.038, 0.042}),
                    0.035, {{foot}, {body_joint("LeftToeBase"), 0.155, 0.025}}});
}

void BodyShape::add_arm() {
  parts_.push_back({Loft(kX, Sections{{0.200, 1.486, 0.062, -0.024, 0.062},
                                      {0.250, 1.487, 0.058, -0.024, 0.057},
                                      {0.310, 1.484, 0.049, -0.025, 0.050},
                                      {0.375, 1.483, 0.046, -0.024, 0.050},
                                      {0.475, 1.485, 0.037, -0.026, 0.038},
                                      {0.545, 1.485, 0.040, -0.024, 0.044},
                                      {0.650, 1.485, 0.027, -0.025, 0.034},
                                      {0.732, 1.485, 0.019, -0.025, 0.027},
                                      {0.785, 1.483, 0.019, -0.024, 0.041},
                                      {0.825, 1.485, 0.015, -0.024, 0.044}}, {0.09, 0.022}),
                    0.05,
                    {{body_joint("LeftShoulder")}, {body_joint("LeftArm"), 0.185, 0.06},
                     {body_joint("LeftForeArm"), 0.48, 0.045}, {body_joint("LeftHand"), 0.74, 0.025}}});
}
// clang-format on

template <class VisitPart, class VisitFinger>
double BodyShape::combine(const Vec3& point, VisitPart visit_part, VisitFinger visit_finger) const {
  double body = kFarMetres;
  for (const Part& part : parts_) {
    const double reach = std::max(body, 0.0) + 2 * part.fillet;
    if (part.loft.bounds().squaredExteriorDistance(point) > reach * reach) continue;
    const double distance = part.loft.distance(point);
    visit_part(part, ease((body - distance) / (1.5 * part.fillet)));
    body = smooth_min(body, distance, part.fillet);
  }
  if (point.x() < kFingersStartMetres) return body;
  // Fingers melt into the palm, but not into each other.
  double hand = body;
  for (size_t i = 0; i < fingers_.size(); ++i) {
    const FingerHit hit = nearest_on(fingers_[i], point);
    const double fillet = i == 0 ? kThumbFilletMetres : kFingerFilletMetres;
    visit_finger(i, hit.along, ease((hand - hit.distance) / fillet));
    hand = std::min(hand, smooth_min(body, hit.distance, fillet));
  }
  return hand;
}

double BodyShape::distance(const Vec3& point) const {
  const double body =
      combine(folded(point), [](const Part&, double) {}, [](size_t, double, double) {});
  return -smooth_min(-body, point.y(), kSoleEdgeMetres);
}

Eigen::VectorXd BodyShape::weights(const Vec3& point) const {
  Eigen::VectorXd left = Eigen::VectorXd::Zero(std::ssize(body_skeleton().parents));
  Eigen::VectorXd own = left;
  const auto hand_over = [&](int32_t joint, double share) {
    own *= 1 - share;
    own[joint] += share;
  };
  const Vec3 place = folded(point);
  combine(
      place,
      [&](const Part& part, double share) {
        for (const Stretch& stretch : part.stretches) {
          const double past = place[part.loft.axis()] - stretch.start;
          hand_over(stretch.joint, stretch.softness == 0 ? 1 : ease(past / stretch.softness));
        }
        left += (own - left) * share;
      },
      [&](size_t finger, double along, double share) {
        for (int i = 0; i < 3; ++i) {
          hand_over(first_finger_joint_ + static_cast<int32_t>(finger) * 3 + i,
                    i == 0 ? 1 : ease((along - i) * 4));
        }
        left += (own - left) * share;
      });

  // Near the middle both sides have a say, or the body would tear there.
  constexpr double kMiddleMetres = 0.02;
  const double left_share = ease(point.x() / kMiddleMetres);
  Eigen::VectorXd both = left * left_share;
  for (int32_t j = 0; j < left.size() && left_share < 1; ++j) {
    if (left[j] > 0) both[mirrors_[j]] += left[j] * (1 - left_share);
  }
  return both;
}

}  // namespace marrow
