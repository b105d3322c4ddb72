#include "contacts/probes.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace marrow {
namespace {

using simd::F32x4;

constexpr size_t kForearmSpheres = 4;
// A forearm is not round, so a sphere that held all of it would hold it off the body.
constexpr double kHeldShare = 0.8;
constexpr size_t kHandPoints = 10;

void add_sphere(Puppet::Probe& probe, const PuppetRest& rest, int32_t bone, F32x4 at,
                float radius) {
  probe.spheres.push_back({bone, radius, rest.on_bone(at, bone)});
  const float reach = simd::length(rest.on_bone(at, probe.bound.bone) - probe.bound.centre);
  probe.bound.radius = std::max(probe.bound.radius, reach + radius);
}

void add_forearm(std::span<Puppet::Probe> probes, const PuppetRest& rest, const Puppet::Limb& arm,
                 std::span<const FleshPoint> points) {
  const int32_t bone = arm.bones[kLower];
  const F32x4 step =
      (rest.positions[arm.bones[kEnd]] - rest.positions[bone]) / (kForearmSpheres - 1.0F);
  for (size_t i = 0; i < kForearmSpheres; ++i) {
    const F32x4 at = rest.positions[bone] + step * static_cast<float>(i);
    // Only the points that stand out are known, so a straight stretch may have none of its own.
    std::array<std::vector<double>, 2> radii;
    for (const FleshPoint& point : points) {
      const float along = simd::dot(point.at - at, step) / (simd::dot(step, step) + 1e-20F);
      radii[std::abs(along) < 1 ? 0 : 1].push_back(simd::length(point.at - at - step * along));
    }
    Puppet::Probe& probe = probes[2 * i / kForearmSpheres];
    if (probe.spheres.empty()) probe.bound = {bone, 0, rest.on_bone(at + step / 2, bone)};
    const auto radius = static_cast<float>(quantile(radii[radii[0].empty() ? 1 : 0], kHeldShare));
    add_sphere(probe, rest, bone, at, points.empty() ? kUsualFleshMetres[kElbow] : radius);
  }
}

/// The knuckles, and then each time the point that is furthest from those before.
void add_hand(Puppet::Probe& probe, const PuppetRest& rest, const Puppet::Limb& arm,
              std::span<const FleshPoint> points) {
  F32x4 last = rest.tip(arm);
  probe.bound = {arm.bones[kEnd], 0, arm.tip};
  add_sphere(probe, rest, arm.bones[kEnd], last, kUsualFleshMetres[kHandTip]);
  std::vector<float> gaps(points.size(), INFINITY);
  for (size_t count = 0; count < std::min(kHandPoints, points.size()); ++count) {
    size_t furthest = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      gaps[i] = std::min(gaps[i], simd::dot(points[i].at - last, points[i].at - last));
      if (gaps[i] > gaps[furthest]) furthest = i;
    }
    last = points[furthest].at;
    add_sphere(probe, rest, points[furthest].bones[0], last, 0);
    probe.needs_fingers |= points[furthest].bones[0] != arm.bones[kEnd];
  }
}

}  // namespace

void add_probes(Puppet& puppet, const PuppetRest& rest) {
  for (size_t side = 0; side < 2; ++side) {
    const size_t limb = limb_of(side, kArm);
    const auto on = [&](LimbJoint along) {
      return rest.flesh_of(
          [&](int32_t bone) { return puppet.bones[bone].piece == piece_of(limb, along); });
    };
    const std::vector<FleshPoint> forearm = on(kLower);
    add_forearm(puppet.probes[side], rest, puppet.limbs[limb], forearm);
    // An arm whose flesh ends at its wrist has no hand.
    if (const std::vector<FleshPoint> hand = on(kEnd); !hand.empty() || forearm.empty())
      add_hand(puppet.probes[side].back(), rest, puppet.limbs[limb], hand);
  }
}

}  // namespace marrow
