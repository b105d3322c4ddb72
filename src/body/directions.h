#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace marrow {

/// Dense blend shapes: `count` directions, each of which moves every coordinate of a mesh.
///
/// They are far larger than the cache, so they are kept in tiles of a few coordinates. A frame
/// reads them once, in order, and a batch uses each tile for all its frames before the next.
class Directions {
 public:
  static constexpr size_t kTile = 16;

  /// Rows of coordinates are padded to whole pairs of tiles.
  static size_t padded(size_t coordinates) {
    constexpr size_t kStep = 2 * kTile;
    return (coordinates + kStep - 1) / kStep * kStep;
  }

  Directions() = default;
  Directions(size_t coordinates, size_t count)
      : count_(count), values_(padded(coordinates) * count) {}

  [[nodiscard]] size_t count() const { return count_; }

  float& at(size_t coordinate, size_t direction) {
    return values_[(coordinate / kTile * count_ + direction) * kTile + coordinate % kTile];
  }

  /// Halves the memory that a frame must read, by keeping 16 bits of each value, scaled to its
  /// coordinate's largest. Weights must then be within ±2, as a rotation's less the identity are,
  /// and `at` no longer works.
  void quantise();

  /// Each padded row of `out` becomes the same row of `bases`, or its only one, plus the directions
  /// weighted by a row of `weights`. Those rows are `count()` long. `bases` may be `out`.
  void blend(std::span<const float> bases, std::span<const float> weights, size_t rows,
             std::span<float> out) const;

 private:
  size_t count_ = 0;
  std::vector<float> values_;
  // Once quantised: the tiles hold two directions side by side, and each coordinate has a scale.
  std::vector<int16_t> packed_;
  std::vector<float> scales_;
};

}  // namespace marrow
