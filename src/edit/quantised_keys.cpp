#include "edit/quantised_keys.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace marrow {
namespace {

using Digits = Eigen::Vector3i;

// What a difference costs beyond its own bits.
constexpr double kBitsOverhead = 1.2;

double cost_of(const Digits& now, const Digits& before) {
  double bits = 0;
  for (int i = 0; i < 3; ++i)
    bits += kBitsOverhead + std::log2(1 + 1.5 * std::abs(now[i] - before[i]));
  return bits / 8;
}

/// The three smallest components, each at most 1/sqrt(2), and the number that stands for one, whose
/// last two bits say which component was left out.
Digits store_rotation(Vec4 q, int one, StoredKeys& keys) {
  int largest = 0;
  q.cwiseAbs().maxCoeff(&largest);
  q *= std::copysign(1 / q.norm(), q[largest]);
  const double scale = one * std::numbers::sqrt2;
  Digits digits;
  Vec4 back = Vec4::Zero();
  for (int i = 0; i < 3; ++i) {
    digits[i] = static_cast<int>(std::lround(q[(largest + 1 + i) % 4] * scale));
    back[(largest + 1 + i) % 4] = digits[i] / scale;
  }
  back[largest] = std::sqrt(std::max(0.0, 1 - back.squaredNorm()));
  const auto pair = [](int low, int high) {
    return (static_cast<uint32_t>(low) & 0xffff) | static_cast<uint32_t>(high) << 16;
  };
  keys.words.insert(keys.words.end(),
                    {pair(digits[0], digits[1]), pair(digits[2], (one & ~3) | largest)});
  keys.values.emplace_back((back * 32767).array().round().matrix().normalized());
  return digits;
}

Digits store_vector(const Vec4& v, int exponent, StoredKeys& keys) {
  const double step = std::ldexp(1, exponent);
  const Digits digits = (v.head<3>() / step).array().round().cast<int>();
  for (const int digit : digits)
    keys.words.push_back((static_cast<uint32_t>(digit) & 0xffffff) | static_cast<uint32_t>(exponent)
                                                                         << 24);
  keys.values.emplace_back(digits[0] * step, digits[1] * step, digits[2] * step, 0);
  return digits;
}

}  // namespace

StoredKeys::StoredKeys(const DenseTrack& track, const Timeline& frames, int precision) {
  values.reserve(frames.size());
  if (precision == 0) {
    for (const uint32_t frame : frames) {
      values.push_back(track.at(frame));
      for (size_t i = 0; i < track.width(); ++i)
        words.push_back(std::bit_cast<uint32_t>(track.values[frame * track.width() + i]));
    }
    bytes = static_cast<double>(words.size() * 3);
    return;
  }
  double largest = 1e-20;
  for (const uint32_t frame : frames)
    largest = std::max(largest, track.at(frame).cwiseAbs().maxCoeff());
  const int exponent = std::ilogb(largest) + 2 - precision / 4;
  const int one = (static_cast<int>(std::exp2(precision / 4.0 - 1)) - 1) | 3;
  Digits before = Digits::Zero();
  for (const uint32_t frame : frames) {
    const Digits now = track.channel == Channel::kRotation
                           ? store_rotation(track.at(frame), one, *this)
                           : store_vector(track.at(frame), exponent, *this);
    bytes += cost_of(now, before);
    before = now;
  }
}

}  // namespace marrow
