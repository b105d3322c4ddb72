#include "import/euler_channels.h"

#include <algorithm>
#include <array>

namespace marrow {
namespace {

using simd::from_memory;

/// One value in two frames.
using Lanes = simd::F64x2;
/// x, y, z and w.
using QuatLanes = std::array<Lanes, 4>;

struct SinCos {
  Lanes sin;
  Lanes cos;
};

struct Turn {
  size_t angle;  // among the rotation columns
  uint8_t axis;
};

/// Taylor's series of the sine of a quarter of an angle in degrees. Within 180 it leaves 5e-17.
constexpr auto kSeries = [] {
  constexpr double kQuarter = kRadiansPerDegree / 4;
  std::array<Lanes, 8> terms{};
  double term = kQuarter;
  for (size_t i = 0; i < terms.size(); ++i) {
    terms[i] = Lanes{} + term;
    term *= -kQuarter * kQuarter / static_cast<double>((2 * i + 2) * (2 * i + 3));
  }
  return terms;
}();
constexpr Lanes kOne = Lanes{} + 1;
constexpr Lanes kCircle = Lanes{} + 360;
constexpr Lanes kPerCircle = Lanes{} + 1.0 / 360;

/// Of half the angle, up to a sign shared by both, which a quaternion does not feel. In degrees
/// the range reduction is exact.
SinCos half_angle(Lanes degrees) {
  const Lanes circles = __builtin_elementwise_roundeven(degrees * from_memory(kPerCircle));
  const Lanes x = degrees - circles * from_memory(kCircle);
  const Lanes x2 = x * x;
  const Lanes x4 = x2 * x2;
  const auto pair = [&](size_t i) {
    return from_memory(kSeries[i]) + x2 * from_memory(kSeries[i + 1]);
  };
  const Lanes sin = x * ((pair(0) + x4 * pair(2)) + x4 * x4 * (pair(4) + x4 * pair(6)));
  const Lanes cos_squared = from_memory(kOne) - sin * sin;
  return {(sin + sin) * __builtin_elementwise_sqrt(cos_squared), cos_squared - sin * sin};
}

template <size_t Axis>
void turn(QuatLanes& q, const SinCos& half) {
  constexpr size_t kNext = (Axis + 1) % 3;
  constexpr size_t kLast = (Axis + 2) % 3;
  const QuatLanes p = q;
  q[Axis] = p[Axis] * half.cos + p[3] * half.sin;
  q[kNext] = p[kNext] * half.cos + p[kLast] * half.sin;
  q[kLast] = p[kLast] * half.cos - p[kNext] * half.sin;
  q[3] = p[3] * half.cos - p[Axis] * half.sin;
}

QuatLanes compose_turns(std::span<const Turn> turns, const SinCos* halves) {
  QuatLanes q{Lanes{}, Lanes{}, Lanes{}, from_memory(kOne)};
  for (const auto [angle, axis] : turns) {
    if (axis == 0) {
      turn<0>(q, halves[angle]);
    } else if (axis == 1) {
      turn<1>(q, halves[angle]);
    } else {
      turn<2>(q, halves[angle]);
    }
  }
  return q;
}

}  // namespace

std::vector<Quat> rotations_from_channels(const BvhFile& file, std::span<const int32_t> wanted) {
  const size_t joints = file.skeleton.size();
  const size_t width = file.channels.size();
  std::vector<uint32_t> columns;
  std::vector<std::vector<Turn>> turns(joints);
  for (uint32_t c = 0; c < width; ++c) {
    const BvhChannel& channel = file.channels[c];
    if (channel.kind != BvhChannel::kRotation) continue;
    if (!wanted.empty() && !std::ranges::binary_search(wanted, channel.joint)) continue;
    turns[channel.joint].push_back({columns.size(), channel.axis});
    columns.push_back(c);
  }
  std::vector<Quat> rotations(file.frame_count * joints);
  std::vector<SinCos> halves(columns.size());
  for (size_t first = 0; first < file.frame_count; first += 2) {
    const size_t second = std::min(first + 1, file.frame_count - 1);
    const std::array rows{file.values.data() + first * width, file.values.data() + second * width};
    // In a loop of their own, these overlap and stay in registers.
    SinCos* half = halves.data();
    for (const uint32_t c : columns) *half++ = half_angle(Lanes{rows[0][c], rows[1][c]});
    std::array outs{&rotations[first * joints], &rotations[second * joints]};
    for (const std::vector<Turn>& own : turns) {
      const auto [x, y, z, w] = compose_turns(own, halves.data());
      *outs[0]++ = Quat(w[0], x[0], y[0], z[0]);
      *outs[1]++ = Quat(w[1], x[1], y[1], z[1]);
    }
  }
  return rotations;
}

}  // namespace marrow
