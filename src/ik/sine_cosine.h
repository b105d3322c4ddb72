#pragma once

#include <array>
#include <bit>
#include <numbers>

#include "base/simd.h"

namespace marrow::ik {

struct SineCosine {
  simd::F64x2 sine;
  simd::F64x2 cosine;
};

/// Of two angles at once, to within their own rounding. Taylor's series runs over a half turn.
inline SineCosine sine_cosine(simd::F64x2 radians) {
  using simd::F64x2;
  using simd::I64x2;
  constexpr double kRoundsToWhole = 0x1.8p52;
  // Pi in two parts, the first short enough that its multiples are exact.
  constexpr double kPiHigh = 0x1.921fb544p1;
  constexpr double kPiLow = 0x1.0b4611a626331p-33;
  const F64x2 shifted = radians * std::numbers::inv_pi + kRoundsToWhole;
  const F64x2 half_turns = shifted - kRoundsToWhole;
  const F64x2 x = (radians - half_turns * kPiHigh) - half_turns * kPiLow;
  const F64x2 x2 = x * x;
  const F64x2 x4 = x2 * x2;
  const F64x2 x8 = x4 * x4;
  const auto series = [&]<int First>() {
    constexpr auto kTerms = [] {
      std::array<double, 10> terms{1};
      for (int i = 1; i < 10; ++i)
        terms[i] = -terms[i - 1] / ((2 * i + First) * (2 * i + First - 1));
      return terms;
    }();
    const auto pair = [&](int i) { return kTerms[i] + x2 * kTerms[i + 1]; };
    return pair(0) + x4 * pair(2) + x8 * (pair(4) + x4 * pair(6) + x8 * pair(8));
  };
  const I64x2 sign = std::bit_cast<I64x2>(shifted) << 63;
  const auto with_sign = [&](F64x2 v) {
    return std::bit_cast<F64x2>(std::bit_cast<I64x2>(v) ^ sign);
  };
  return {with_sign(x * series.operator()<1>()), with_sign(series.operator()<0>())};
}

}  // namespace marrow::ik
