#pragma once

#include <span>

#include "base/function_ref.h"
#include "base/simd_geometry.h"
#include "contacts/puppet.h"

namespace marrow {

/// A point of a character's surface at rest, or a sphere that stands in for some of it.
struct FleshPoint {
  simd::F32x4 at;
  float radius = 0;
  std::array<int32_t, 4> bones{};  // a puppet's, the main one first
  std::array<float, 4> weights{1};
  /// On a bone that no motion drives, as hair and clothes are.
  bool is_attached = false;
};

/// A puppet at rest, standing on the floor.
struct PuppetRest {
  // For each bone.
  std::vector<simd::F32x4> positions;
  std::vector<simd::F32x4> rotations;
  std::vector<std::vector<FleshPoint>> flesh;

  simd::F32x4 skull;
  std::array<float, 2> foot_rises;  // of an ankle and a ball

  [[nodiscard]] simd::F32x4 on_bone(simd::F32x4 point, int32_t bone) const;
  [[nodiscard]] simd::F32x4 tip(const Puppet::Limb& limb) const;
  /// That of the bones which pass.
  [[nodiscard]] std::vector<FleshPoint> flesh_of(FunctionRef<bool(int32_t)> passes) const;
};

/// The least box round some points.
struct PointBox {
  simd::F32x4 least = simd::splat(INFINITY);
  simd::F32x4 most = -least;

  void extend(simd::F32x4 point) {
    least = simd::min(least, point);
    most = simd::max(most, point);
  }
  [[nodiscard]] simd::F32x4 middle() const { return (least + most) / 2; }
};

/// Gives a puppet its parts, probes, obstacles and size. What has no flesh gets a usual person's.
void add_flesh(Puppet& puppet, const PuppetRest& rest);

}  // namespace marrow
