#include "import/euler_channels.h"

#include <algorithm>
#include <array>

namespace marrow {
namespace {

// Two registers wide, so that each constant is loaded once for two of them.
constexpr size_t kLanes = 4;
using Lanes = double __attribute__((vector_size(8 * kLanes)));
using LaneMask = int64_t __attribute__((vector_size(8 * kLanes)));

/// One joint's rotation in a few frames: x, y, z, w.
using QuatLanes = std::array<Lanes, 4>;

struct SinCos {
  Lanes sin;
  Lanes cos;
};

/// Of half the angle, up to a sign shared by both, which a quaternion does not feel. In degrees
/// the range reduction is exact, and Taylor's series to the 14th power leaves under 3e-14.
[[gnu::always_inline]] inline SinCos half_angle(const Lanes& degrees) {
  constexpr double kRoundsToWhole = 0x1.8p52;
  const Lanes shifted = degrees * (1.0 / 180) + kRoundsToWhole;
  const LaneMask odd = -(__builtin_bit_cast(LaneMask, shifted) & 1);
  const Lanes x = (degrees - (shifted - kRoundsToWhole) * 180) * (kRadiansPerDegree / 2);
  const Lanes x2 = x * x;
  const Lanes x4 = x2 * x2;
  const Lanes x8 = x4 * x4;
  const Lanes sin = x * ((1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040)) +
                         x8 * ((1.0 / 362880 - x2 * (1.0 / 39916800)) + x4 * (1.0 / 6227020800)));
  const Lanes cos = (1 - x2 * 0.5) + x4 * (1.0 / 24 - x2 * (1.0 / 720)) +
                    x8 * ((1.0 / 40320 - x2 * (1.0 / 3628800)) +
                          x4 * (1.0 / 479001600 - x2 * (1.0 / 87178291200)));
  return {odd ? cos : sin, odd ? -sin : cos};
}

template <size_t Axis>
[[gnu::always_inline]] inline void turn(QuatLanes& q, const SinCos& half) {
  constexpr size_t kNext = (Axis + 1) % 3;
  constexpr size_t kLast = (Axis + 2) % 3;
  const QuatLanes p = q;
  q[Axis] = p[Axis] * half.cos + p[3] * half.sin;
  q[kNext] = p[kNext] * half.cos + p[kLast] * half.sin;
  q[kLast] = p[kLast] * half.cos - p[kNext] * half.sin;
  q[3] = p[3] * half.cos - p[Axis] * half.sin;
}

struct Column {
  size_t index;
  uint8_t axis;
};

[[gnu::always_inline]] inline QuatLanes compose_columns(
    std::span<const Column> columns, const std::array<const double*, kLanes>& rows) {
  QuatLanes q{Lanes{}, Lanes{}, Lanes{}, Lanes{} + 1};
  for (const Column& column : columns) {
    const size_t at = column.index;
    const SinCos half = half_angle(Lanes{rows[0][at], rows[1][at], rows[2][at], rows[3][at]});
    if (column.axis == 0) {
      turn<0>(q, half);
    } else if (column.axis == 1) {
      turn<1>(q, half);
    } else {
      turn<2>(q, half);
    }
  }
  return q;
}

}  // namespace

std::vector<Quat> rotations_from_channels(const BvhFile& file, std::span<const int32_t> wanted) {
  const size_t joints = file.skeleton.size();
  const size_t width = file.channels.size();
  std::vector<std::vector<Column>> columns(joints);
  for (size_t c = 0; c < width; ++c) {
    const BvhChannel& channel = file.channels[c];
    if (!wanted.empty() && !std::ranges::binary_search(wanted, channel.joint)) continue;
    if (channel.kind == BvhChannel::kRotation) columns[channel.joint].push_back({c, channel.axis});
  }
  std::vector<Quat> rotations(file.frame_count * joints);
  for (size_t first = 0; first < file.frame_count; first += kLanes) {
    std::array<const double*, kLanes> rows{};
    std::array<Quat*, kLanes> outs{};
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const size_t frame = std::min(first + lane, file.frame_count - 1);
      rows[lane] = file.values.data() + frame * width;
      outs[lane] = rotations.data() + frame * joints;
    }
    for (size_t j = 0; j < joints; ++j) {
      const QuatLanes q = compose_columns(columns[j], rows);
#pragma clang loop unroll(full)
      for (size_t lane = 0; lane < kLanes; ++lane)
        outs[lane][j] = Quat(q[3][lane], q[0][lane], q[1][lane], q[2][lane]);
    }
  }
  return rotations;
}

}  // namespace marrow
