#include "contacts/arms.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "contacts/hulls.h"
#include "contacts/wishes.h"

namespace marrow {
namespace {

using simd::F32x4;

// Between wrists, or between palms.
constexpr double kClaspedMetres = 0.12;
constexpr double kUnclaspedMetres = 0.28;
// From a palm to the middle of a usual trunk, head and thigh that it lies on, and how much further
// it is surely off them.
constexpr std::array<double, Puppet::kObstacles> kOnUsualBodyMetres{0.15, 0.12, 0.09};
constexpr double kOffBodyMetres = 0.04;
constexpr float kNearBodyMetres = 0.04F;
constexpr float kFurthestReachMetres = 0.15F;
// Flesh gives by this much.
constexpr float kSqueezeMetres = 0.005F;
// Faces that are this near to being the nearest share the normal, so that it turns smoothly.
constexpr float kBevelMetres = 0.02F;
// Forces, as in wishes.cpp.
constexpr float kClaspPull = 0.02F;
constexpr float kBodyPush = 0.08F;
constexpr float kThighPush = 0.002F;
constexpr float kBodyPull = 0.002F;

constexpr size_t kProbes = Puppet::kProbes;
static_assert(kObstacleKeys + 2 * kProbes * Puppet::kObstacles <= SmoothSolver::kKeys);

/// Between a probe and an obstacle.
struct Gap {
  float distance;
  const Puppet::Sphere* sphere = nullptr;  // the nearest; none if all are beyond the limit
  F32x4 at;
  F32x4 normal;
};

/// An obstacle's hulls, placed.
class Obstacle {
 public:
  Obstacle(PuppetPose& pose, size_t which)
      : pose_(pose), hulls_(pose.puppet().obstacles[which]), directions_(hull_directions()) {
    for (size_t i = 0; i < hulls_.size(); ++i) centres_[i] = centre(hulls_[i].bound);
  }

  /// The probe's middle chooses the hull, and the way to that chooses the sphere.
  Gap gap(const Puppet::Probe& probe, float limit) {
    if (probe.spheres.empty()) return {limit};
    const F32x4 middle = centre(probe.bound);
    size_t hull = hulls_.size();
    float nearest = probe.bound.radius + limit;
    for (size_t i = 0; i < hulls_.size(); ++i) {
      const float reach = nearest + hulls_[i].bound.radius;
      if (simd::dot(middle - centres_[i], middle - centres_[i]) > reach * reach) continue;
      if (const float each = distance(middle, i, hulls_[i].reach); each < nearest) {
        nearest = each;
        hull = i;
      }
    }
    if (hull == hulls_.size()) return {limit};
    if (probe.needs_fingers) pose_.pose_fingers();
    Gap least{INFINITY};
    const F32x4 away = normal(hull, distance(middle, hull, hulls_[hull].joined_reach));
    for (const Puppet::Sphere& sphere : probe.spheres) {
      const F32x4 at = centre(sphere);
      if (const float each = simd::dot(at, away) - sphere.radius; each < least.distance)
        least = {each, &sphere, at};
    }
    if (least.sphere == nullptr) return {limit};
    const float outside = distance(least.at, hull, hulls_[hull].joined_reach);
    if (outside - least.sphere->radius > limit) return {limit};
    return {outside - least.sphere->radius, least.sphere, least.at, normal(hull, outside)};
  }

 private:
  [[nodiscard]] F32x4 centre(const Puppet::Sphere& sphere) const {
    return pose_.place(sphere.bone, sphere.centre);
  }

  /// From a hull's surface.
  float distance(F32x4 point, size_t hull, const Puppet::Hull::Reach& reach) {
    const F32x4 local = simd::rotate(simd::conjugate(pose_.rotation(hulls_[hull].bound.bone)),
                                     point - centres_[hull]);
    const auto& [xs, ys, zs] = directions_;
    F32x4 most = simd::splat(-INFINITY);
#pragma clang loop unroll(full)
    for (size_t v = 0; v < Puppet::Hull::kVectors; ++v) {
      outside_[v] = xs[v] * local[0] + ys[v] * local[1] + (zs[v] * local[2] - reach[v]);
      most = simd::max(most, outside_[v]);
    }
    return std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
  }

  /// At the last point that was measured.
  [[nodiscard]] F32x4 normal(size_t hull, float distance) const {
    const auto& [xs, ys, zs] = directions_;
    std::array<F32x4, 3> sum{};
    for (size_t v = 0; v < outside_.size(); ++v) {
      const F32x4 share = simd::max(F32x4{}, outside_[v] - (distance - kBevelMetres));
      sum = {sum[0] + xs[v] * share, sum[1] + ys[v] * share, sum[2] + zs[v] * share};
    }
    const F32x4 local{simd::sum(sum[0]), simd::sum(sum[1]), simd::sum(sum[2]), 0};
    return simd::rotate(pose_.rotation(hulls_[hull].bound.bone), local) /
           std::sqrt(simd::dot(local, local) + 1e-20F);
  }

  PuppetPose& pose_;
  std::span<const Puppet::Hull> hulls_;
  const HullDirections& directions_;
  std::array<F32x4, Puppet::kMostHulls> centres_;
  Puppet::Hull::Reach outside_;  // of each face, for the last point measured
};

/// How far the performer's palm is from a usual body.
double performed_gap(const Markers& performer, size_t side, size_t obstacle) {
  const auto from = [&](size_t a, size_t b) {
    return distance_to_segment(performer[part_of(side, kHandTip)].at, performer[a].at,
                               performer[b].at);
  };
  const double distance = obstacle == Puppet::kTrunk ? from(kSeat, kBack)
                          : obstacle == Puppet::kHead
                              ? from(kSkull, kSkull)
                              : std::min(from(kSeat, kKnee), from(kSeat, part_of(1, kKnee)));
  return distance - kOnUsualBodyMetres[obstacle];
}

/// Only the arm gives.
Constraint moving_arm(const PuppetPose& pose, size_t piece, F32x4 point, F32x4 way) {
  Constraint wish = pose.moving(piece, point, way);
  wish.gradient[0] = wish.gradient[1] = F32x4{};
  return wish;
}

}  // namespace

void wish_clasp(const PuppetPose& pose, const Markers& performer, SmoothSolver& solver) {
  const auto between = [&](BodyPart part) -> Vec3 {
    return performer[part].at - performer[part_of(1, part)].at;
  };
  const double apart = std::min(between(kPalm).norm(), between(kHandTip).norm());
  if (apart > kUnclaspedMetres) return;
  const auto weight = static_cast<float>(1 - smooth_ramp(apart, kClaspedMetres, kUnclaspedMetres));
  const std::array arms{limb_of(0, kArm), limb_of(1, kArm)};
  const F32x4 shortfall = to_simd(between(kPalm)) * pose.puppet().size -
                          (pose.at(arms[0], kEnd) - pose.at(arms[1], kEnd));
  for (int axis = 0; axis < 3; ++axis) {
    const auto moving = [&](size_t arm) {
      return moving_arm(pose, piece_of(arm, kLower), pose.at(arm, kEnd), to_simd(Vec3::Unit(axis)));
    };
    Constraint wish = moving(arms[0]);
    wish.gradient[3] = -moving(arms[1]).gradient[2];
    wish.blocks[3] = swing_block(arms[1]);
    wish.key = static_cast<uint8_t>(kClaspKeys + axis);
    wish.shortfall = shortfall[axis] * weight;
    wish.most_pull = wish.most_push = kClaspPull * weight * weight * weight;
    solver.add(wish);
  }
}

void wish_clear_arms(PuppetPose& pose, const Markers& performer, SmoothSolver& solver) {
  const Puppet& puppet = pose.puppet();
  for (size_t which = 0; which < Puppet::kObstacles; ++which) {
    Obstacle obstacle(pose, which);
    for (size_t slot = 0; slot < 2 * kProbes; ++slot) {
      const size_t side = slot / kProbes;
      const bool is_hand = slot % kProbes == kProbes - 1;
      // A forearm across the lap lies on the thighs, and that is left to the hand.
      if (which == Puppet::kThighs && !is_hand) continue;
      const double performed = is_hand ? performed_gap(performer, side, which) : kOffBodyMetres;
      const double lies =
          performed < kOffBodyMetres ? 1 - smooth_ramp(performed, 0, kOffBodyMetres) : 0;
      const Gap gap =
          obstacle.gap(puppet.probes[side][slot % kProbes],
                       (lies > 0 ? kFurthestReachMetres : kNearBodyMetres) * puppet.size);
      if (gap.sphere == nullptr) continue;
      Constraint wish = moving_arm(pose, puppet.bones[gap.sphere->bone].piece, gap.at, gap.normal);
      wish.key = static_cast<uint8_t>(kObstacleKeys + 2 * kProbes * which + slot);
      wish.shortfall = -kSqueezeMetres * puppet.size - gap.distance;
      wish.most_push = which == Puppet::kThighs ? kThighPush : kBodyPush;
      wish.most_pull = kBodyPull * static_cast<float>(lies * lies);
      solver.add(wish);
    }
  }
}

float arm_overlap(PuppetPose& pose) {
  float least = 0;
  for (const size_t which : {Puppet::kTrunk, Puppet::kHead}) {
    Obstacle obstacle(pose, which);
    for (const auto& probes : pose.puppet().probes) {
      for (const Puppet::Probe& probe : probes) least = obstacle.gap(probe, least).distance;
    }
  }
  return -least;
}

}  // namespace marrow
