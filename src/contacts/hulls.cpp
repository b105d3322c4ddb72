#include "contacts/hulls.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

using simd::F32x4;

// Half a usual trunk's depth, and how much more than that it is wide.
constexpr float kTrunkRadiusMetres = 0.09F;
constexpr float kTrunkWideningMetres = 0.04F;
// A breast or a jaw is this near to the rest of the body. A cape or a ponytail is not.
constexpr float kAttachedMetres = 0.04F;
// Of one slice of the trunk and the next.
constexpr float kOverlapMetres = 0.12F;
constexpr size_t kLeastPoints = 4;

using Reach = Puppet::Hull::Reach;

Reach along_each(F32x4 lanes) {
  const auto& [xs, ys, zs] = hull_directions();
  Reach along;
  for (size_t v = 0; v < along.size(); ++v)
    along[v] = xs[v] * lanes[0] + ys[v] * lanes[1] + zs[v] * lanes[2];
  return along;
}

void add_hull(int32_t bone, std::span<const FleshPoint> points, const PuppetRest& rest, float size,
              std::vector<Puppet::Hull>& hulls) {
  const auto local = [&](const FleshPoint& point) { return rest.on_bone(point.at, bone); };
  // A robot's body is all attached.
  const bool has_own = static_cast<size_t>(std::ranges::count(
                           points, false, &FleshPoint::is_attached)) >= kLeastPoints;
  PointBox box;
  for (const FleshPoint& point : points) {
    if (!has_own || !point.is_attached) box.extend(local(point));
  }
  if (points.empty()) return;
  Puppet::Hull hull{{bone, 0, box.middle()}};
  hull.reach.fill(simd::splat(-INFINITY));
  for (const FleshPoint& point : points) {
    const F32x4 offset = local(point) - box.middle();
    if (simd::length(simd::max(F32x4{}, simd::abs(offset) - (box.most - box.middle()))) >
        kAttachedMetres * size)
      continue;
    const Reach along = along_each(offset);
    for (size_t v = 0; v < along.size(); ++v)
      hull.reach[v] = simd::max(hull.reach[v], along[v] + point.radius);
    hull.bound.radius = std::max(hull.bound.radius, simd::length(offset) + point.radius);
  }
  hull.joined_reach = hull.reach;
  hulls.push_back(hull);
}

void add_trunk(Puppet& puppet, const PuppetRest& rest) {
  std::vector<int32_t> spine;
  // Collars are left out, since the arms begin there.
  for (int32_t bone = puppet.chest; bone != kNoJoint; bone = puppet.bones[bone].parent)
    spine.insert(spine.begin(), bone);
  std::vector<Puppet::Hull>& hulls = puppet.obstacles[Puppet::kTrunk];
  const bool has_skin =
      std::ranges::any_of(spine, [&](int32_t bone) { return !rest.flesh[bone].empty(); });
  const size_t step = (spine.size() + Puppet::kMostHulls - 1) / Puppet::kMostHulls;
  for (size_t first = 0; first < spine.size(); first += step) {
    const std::span bones = std::span(spine).subspan(first, std::min(step, spine.size() - first));
    std::vector<FleshPoint> own =
        rest.flesh_of([&](int32_t bone) { return std::ranges::count(bones, bone) > 0; });
    for (const float side : {-kTrunkWideningMetres, kTrunkWideningMetres}) {
      if (!has_skin)
        own.push_back({rest.positions[bones[0]] + F32x4{side, 0, 0, 0}, kTrunkRadiusMetres});
    }
    add_hull(bones[0], own, rest, puppet.size, hulls);
  }
  for (size_t i = 0; i < hulls.size(); ++i) {
    const Reach up = along_each(simd::rotate(simd::conjugate(rest.rotations[hulls[i].bound.bone]),
                                             F32x4{0, kOverlapMetres * puppet.size, 0, 0}));
    for (size_t v = 0; v < up.size(); ++v)
      hulls[i].joined_reach[v] +=
          simd::max(i + 1 < hulls.size() ? up[v] : F32x4{}, i > 0 ? -up[v] : F32x4{});
  }
}

}  // namespace

const HullDirections& hull_directions() {
  static const HullDirections kDirections = [] {
    HullDirections all{};
    constexpr size_t kCount = 4 * Puppet::Hull::kVectors;
    for (size_t i = 0; i < kCount; ++i) {
      const Vec3 way = spread_direction(i, kCount);
      for (int axis = 0; axis < 3; ++axis) all[axis][i / 4][i % 4] = static_cast<float>(way[axis]);
    }
    return all;
  }();
  return kDirections;
}

void add_obstacles(Puppet& puppet, const PuppetRest& rest) {
  add_trunk(puppet, rest);
  const auto add = [&](Puppet::Obstacle which, int32_t bone, const std::vector<FleshPoint>& usual) {
    const std::vector<FleshPoint> own = rest.flesh_of([&](int32_t each) {
      return which == Puppet::kHead ? each == bone
                                    : puppet.bones[each].piece == puppet.bones[bone].piece;
    });
    add_hull(bone, own.empty() ? usual : own, rest, puppet.size, puppet.obstacles[which]);
  };
  if (puppet.head != kNoJoint)
    add(Puppet::kHead, puppet.head, {{rest.skull, kUsualFleshMetres[kSkull]}});
  for (size_t side = 0; side < 2; ++side) {
    const auto [hip, knee, ankle] = puppet.limbs[limb_of(side, kLeg)].bones;
    add(Puppet::kThighs, hip,
        {{rest.positions[hip], kUsualFleshMetres[kSeat]},
         {rest.positions[knee], kUsualFleshMetres[kKnee]}});
  }
}

}  // namespace marrow
