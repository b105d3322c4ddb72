#include "body/directions.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/simd.h"

namespace marrow {
namespace {

using simd::F32x4;

constexpr size_t kTile = Directions::kTile;
constexpr float kLargestPacked = 32767;
constexpr float kWeightSteps = kLargestPacked / 2;

/// What four coordinates gain from one direction.
[[gnu::always_inline]] inline F32x4 term(const float* values, const float* weight) {
  return simd::load(values) * simd::splat(*weight);
}

/// The same from two.
[[gnu::always_inline]] inline F32x4 term(const int16_t* values, const int16_t* weights) {
  simd::I16x8 pairs;
  int32_t both = 0;
  std::memcpy(&pairs, values, sizeof pairs);
  std::memcpy(&both, weights, sizeof both);
  const auto factors = std::bit_cast<simd::I16x8>(simd::I32x4{both, both, both, both});
  return __builtin_convertvector(simd::dot_pairs(pairs, factors), F32x4);
}

/// One tile of one row: where it reads and writes, and its sum, held in registers.
template <class T>
struct TileSum {
  static constexpr size_t kStep = std::is_same_v<T, float> ? 1 : 2;  // directions at a time

  const T* tile;
  const T* weights;
  const float* scales;
  const float* base;
  float* out;
  F32x4 a{}, b{}, c{}, d{};

  [[gnu::always_inline]] void add(size_t direction) {
    const T* values = tile + direction * kTile;
    a += term(values, weights + direction);
    b += term(values + 4 * kStep, weights + direction);
    c += term(values + 8 * kStep, weights + direction);
    d += term(values + 12 * kStep, weights + direction);
  }

  /// The base comes last, so that the small terms are not rounded against it one by one.
  [[gnu::always_inline]] void store(size_t at, F32x4 sum) const {
    if constexpr (kStep > 1) sum *= simd::load(scales + at);
    simd::store(out + at, sum + simd::load(base + at));
  }

  [[gnu::always_inline]] void store() const {
    store(0, a);
    store(4, b);
    store(8, c);
    store(12, d);
  }
};

/// Two sums at once hide the latency of adding. They share either their tile or their weights.
template <class T>
[[gnu::always_inline]] inline void sum_pair(TileSum<T> one, TileSum<T> other, size_t used) {
#pragma clang loop unroll(disable)
  for (size_t k = 0; k < used; k += TileSum<T>::kStep) {
    one.add(k);
    other.add(k);
  }
  one.store();
  other.store();
}

/// How many directions come before those that no row uses.
size_t used_directions(std::span<const float> weights, size_t count) {
  size_t used = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) used = std::max(used, i % count + 1);
  }
  return used;
}

template <class T>
void blend_tiles(const T* values, const float* scales, std::span<const T> weights, size_t used,
                 std::span<const float> bases, size_t rows, std::span<float> out) {
  const size_t width = out.size() / rows;
  const size_t count = weights.size() / rows;
  const size_t base_step = bases.size() == width ? 0 : width;
  const auto job = [&](size_t at, size_t row) -> TileSum<T> {
    return {values + at * count, weights.data() + row * count, scales ? scales + at : nullptr,
            bases.data() + row * base_step + at, out.data() + row * width + at};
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

size_t even(size_t count) { return count + count % 2; }

int16_t packed(float steps) {
  return static_cast<int16_t>(std::rint(std::clamp(steps, -kLargestPacked, kLargestPacked)));
}

}  // namespace

void Directions::quantise() {
  if (values_.empty()) return;
  scales_.resize(values_.size() / count_);
  packed_.resize(scales_.size() * even(count_));
  for (size_t coordinate = 0; coordinate < scales_.size(); ++coordinate) {
    float largest = std::numeric_limits<float>::min();
    for (size_t k = 0; k < count_; ++k) largest = std::max(largest, std::abs(at(coordinate, k)));
    scales_[coordinate] = largest / kLargestPacked / kWeightSteps;
    int16_t* const first =
        &packed_[coordinate / kTile * kTile * even(count_) + coordinate % kTile * 2];
    for (size_t k = 0; k < count_; ++k)
      first[k / 2 * 2 * kTile + k % 2] = packed(at(coordinate, k) / largest * kLargestPacked);
  }
  values_ = std::vector<float>();
}

void Directions::blend(std::span<const float> bases, std::span<const float> weights, size_t rows,
                       std::span<float> out) const {
  const size_t used = used_directions(weights, count_);
  if (packed_.empty()) return blend_tiles(values_.data(), nullptr, weights, used, bases, rows, out);
  std::vector<int16_t> steps(rows * even(count_));
  for (size_t i = 0; i < weights.size(); ++i)
    steps[i / count_ * even(count_) + i % count_] = packed(weights[i] * kWeightSteps);
  blend_tiles<int16_t>(packed_.data(), scales_.data(), steps, used, bases, rows, out);
}

}  // namespace marrow
