#include "body/directions.h"

#include <algorithm>
#include <array>

#include "base/simd.h"

namespace marrow {
namespace {

using simd::F32x4;

constexpr size_t kTileFloats = Directions::kTile;

/// One tile of one row, held in registers.
struct TileSum {
  F32x4 a{}, b{}, c{}, d{};

  [[gnu::always_inline]] void add(const float* tile, float weight) {
    const F32x4 factor = simd::splat(weight);
    a += simd::load(tile) * factor;
    b += simd::load(tile + 4) * factor;
    c += simd::load(tile + 8) * factor;
    d += simd::load(tile + 12) * factor;
  }

  /// The base comes last, so that the small terms are not rounded against it one by one.
  [[gnu::always_inline]] void store(const float* base, float* out) const {
    simd::store(out, a + simd::load(base));
    simd::store(out + 4, b + simd::load(base + 4));
    simd::store(out + 8, c + simd::load(base + 8));
    simd::store(out + 12, d + simd::load(base + 12));
  }
};

/// Where one sum reads and writes.
struct TileJob {
  const float* tile;
  const float* weights;
  const float* base;
  float* out;
};

/// Two sums at once hide the latency of adding. They share either their tile or their weights.
[[gnu::always_inline]] inline void sum_pair(TileJob first, TileJob second, size_t used) {
  TileSum one;
  TileSum other;
#pragma clang loop unroll(disable)
  for (size_t k = 0; k < used; ++k) {
    one.add(first.tile + k * kTileFloats, first.weights[k]);
    other.add(second.tile + k * kTileFloats, second.weights[k]);
  }
  one.store(first.base, first.out);
  other.store(second.base, second.out);
}

/// How many directions come before those that no row uses.
size_t used_directions(std::span<const float> weights, size_t count) {
  size_t used = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) used = std::max(used, i % count + 1);
  }
  return used;
}

}  // namespace

void Directions::blend(std::span<const float> bases, std::span<const float> weights, size_t rows,
                       std::span<float> out) const {
  const size_t width = out.size() / rows;
  const size_t base_step = bases.size() == width ? 0 : width;
  const size_t used = used_directions(weights, count_);
  const auto job = [&, values = values_.data(), count = count_](size_t at, size_t row) -> TileJob {
    return {values + at * count, weights.data() + row * count, bases.data() + row * base_step + at,
            out.data() + row * width + at};
  };
  // A lone row waits on memory, which delivers more along two distant streams than along one.
  const size_t half = width / 2;
  for (size_t at = 0; at < half; at += kTile) {
    for (const size_t tile : {at, at + half}) {
      for (size_t row = 0; row + 1 < rows; row += 2) {
        sum_pair(job(tile, row), job(tile, row + 1), used);
      }
    }
    if (rows % 2 == 1) sum_pair(job(at, rows - 1), job(at + half, rows - 1), used);
  }
}

}  // namespace marrow
