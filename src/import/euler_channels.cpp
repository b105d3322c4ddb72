#include "import/euler_channels.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"

namespace marrow {
namespace {

using simd::F64x2;
using simd::I64x2;

/// One joint's rotation in two frames: x, y, z, w.
using QuatPair = std::array<F64x2, 4>;

struct SinCos {
  F64x2 sin;
  F64x2 cos;
};

/// Of half the angle, up to a sign shared by both, which a quaternion does not feel. In degrees
/// the range reduction is exact, and Taylor's series to the 14th power leaves under 3e-14.
SinCos half_angle(F64x2 degrees) {
  constexpr double kRoundsToWhole = 0x1.8p52;
  const F64x2 shifted = degrees * (1.0 / 180) + kRoundsToWhole;
  const I64x2 odd = -(std::bit_cast<I64x2>(shifted) & 1);
  const F64x2 x = (degrees - (shifted - kRoundsToWhole) * 180) * (kRadiansPerDegree / 2);
  const F64x2 x2 = x * x;
  const F64x2 x4 = x2 * x2;
  const F64x2 x8 = x4 * x4;
  const F64x2 sin = x * ((1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040)) +
                         x8 * ((1.0 / 362880 - x2 * (1.0 / 39916800)) + x4 * (1.0 / 6227020800)));
  const F64x2 cos = (1 - x2 * 0.5) + x4 * (1.0 / 24 - x2 * (1.0 / 720)) +
                    x8 * ((1.0 / 40320 - x2 * (1.0 / 3628800)) +
                          x4 * (1.0 / 479001600 - x2 * (1.0 / 87178291200)));
  return {odd ? cos : sin, odd ? -sin : cos};
}

template <size_t Axis>
void turn(QuatPair& q, SinCos half) {
  constexpr size_t kNext = (Axis + 1) % 3;
  constexpr size_t kLast = (Axis + 2) % 3;
  const QuatPair p = q;
  q[Axis] = p[Axis] * half.cos + p[3] * half.sin;
  q[kNext] = p[kNext] * half.cos + p[kLast] * half.sin;
  q[kLast] = p[kLast] * half.cos - p[kNext] * half.sin;
  q[3] = p[3] * half.cos - p[Axis] * half.sin;
}

struct Column {
  size_t index;
  uint8_t axis;
};

QuatPair compose_columns(std::span<const Column> columns, const double* first,
                         const double* second) {
  QuatPair q{F64x2{0, 0}, F64x2{0, 0}, F64x2{0, 0}, F64x2{1, 1}};
  for (const Column& column : columns) {
    const SinCos half = half_angle(F64x2{first[column.index], second[column.index]});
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

std::vector<Quat> rotations_from_channels(const BvhFile& file) {
  const size_t joints = file.skeleton.size();
  const size_t width = file.channels.size();
  std::vector<std::vector<Column>> columns(joints);
  for (size_t c = 0; c < width; ++c) {
    const BvhChannel& channel = file.channels[c];
    if (channel.kind == BvhChannel::kRotation) columns[channel.joint].push_back({c, channel.axis});
  }
  std::vector<Quat> rotations(file.frame_count * joints);
  for (size_t first = 0; first < file.frame_count; first += 2) {
    const size_t second = std::min(first + 1, file.frame_count - 1);
    for (size_t j = 0; j < joints; ++j) {
      const QuatPair q = compose_columns(columns[j], file.values.data() + first * width,
                                         file.values.data() + second * width);
      rotations[first * joints + j] = Quat(q[3][0], q[0][0], q[1][0], q[2][0]);
      rotations[second * joints + j] = Quat(q[3][1], q[0][1], q[1][1], q[2][1]);
    }
  }
  return rotations;
}

}  // namespace marrow
