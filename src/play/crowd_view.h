#pragma once

#include <array>

#include "base/simd.h"

namespace marrow {

/// A convex volume, as planes that face inward: four to a block, a row for each coefficient.
struct CullingVolume {
  static constexpr size_t kPlanes = 12;

  /// `planes` has x, y, z and w for each. One that is all zero keeps everything.
  static CullingVolume of(const float* planes) {
    CullingVolume volume{};
    for (size_t i = 0; i < kPlanes * 4; ++i) {
      volume.blocks[i / 16][i % 4][i / 4 % 4] = planes[i];
    }
    return volume;
  }

  [[nodiscard]] bool touches(simd::F32x4 centre, float radius) const {
    simd::F32x4 least = simd::splat(0);
    for (const auto& [x, y, z, w] : blocks) {
      least = simd::min(least, x * centre[0] + y * centre[1] + z * centre[2] + w);
    }
    return __builtin_reduce_or(least < -radius) == 0;
  }

  std::array<std::array<simd::F32x4, 4>, kPlanes / 4> blocks;
};

/// A camera, in a crowd's space.
struct CrowdView {
  static constexpr size_t kMostVolumes = 9;
  static constexpr size_t kLevels = 4;

  /// What it sees, and then, for each light, where a body could throw a shadow into that.
  std::array<CullingVolume, kMostVolumes> volumes;
  size_t volume_count = 0;
  /// Its dot with a point, whose w is one, is how high the view is there.
  simd::F32x4 height;
  /// For each level of detail past the first: the height of view from which it will do.
  std::array<float, kLevels - 1> level_heights;
};

}  // namespace marrow
