#include "play/prepared_clip.h"

#include <algorithm>
#include <array>

namespace marrow {
namespace {

using simd::F32x4;
using simd::splat;

/// The last key at or before `time`, which is from the first key to before the last.
size_t key_before(std::span<const float> times, double time) {
  // Most clips have evenly spaced keys.
  const double share = (time - times.front()) / (double{times.back()} - times.front());
  const size_t guess = std::min(static_cast<size_t>(share * (times.size() - 1)), times.size() - 2);
  if (times[guess] <= time && time < times[guess + 1]) return guess;
  return std::upper_bound(times.begin(), times.end(), time) - times.begin() - 1;
}

}  // namespace

KeySpan keys_around(std::span<const float> times, double time) {
  if (time < times.front()) return {0, 0, 0};
  if (time >= times.back()) return {times.size() - 1, times.size() - 1, 0};
  const size_t key = key_before(times, time);
  return {key, key + 1, (time - times[key]) / (double{times[key + 1]} - times[key])};
}

void PreparedClip::Timeline::sample(double time, F32x4* slots) const {
  const auto [key, next, share] = keys_around(times, time);
  const float t = stepped ? 0 : static_cast<float>(share);

  // Slerp's weight sin(t a) / sin(a) is a power series in cos(a) - 1, whose coefficients depend on
  // t alone. So all joints share them, and none needs trigonometry.
  const size_t terms = slerp_terms[key];
  std::array<F32x4, kMaxSlerpTerms> from_series;
  std::array<F32x4, kMaxSlerpTerms> to_series;
  from_series[0] = splat(1 - t);
  to_series[0] = splat(t);
  for (size_t i = 1; i < terms; ++i) {
    const auto n = static_cast<float>(i);
    const float divisor = 1 / (n * (2 * n + 1));
    from_series[i] = from_series[i - 1] * (((1 - t) * (1 - t) - n * n) * divisor);
    to_series[i] = to_series[i - 1] * ((t * t - n * n) * divisor);
  }

  const size_t blocks = rotation_slots.size() / 4;
  const QuaternionBlock* from = rotations.data() + key * blocks;
  const QuaternionBlock* to = rotations.data() + next * blocks;
  const uint32_t* slot = rotation_slots.data();
  for (size_t block = 0; block < blocks; ++block, slot += 4) {
    const QuaternionBlock a = from[block];
    const QuaternionBlock b = to[block];
    const F32x4 gap = dot(a, b) - 1;
    F32x4 u = from_series[terms - 1];
    F32x4 v = to_series[terms - 1];
    for (size_t i = terms - 1; i-- > 0;) {
      u = u * gap + from_series[i];
      v = v * gap + to_series[i];
    }
    const QuaternionBlock four =
        transposed({a.x * u + b.x * v, a.y * u + b.y * v, a.z * u + b.z * v, a.w * u + b.w * v});
    slots[slot[0]] = four.x;
    slots[slot[1]] = four.y;
    slots[slot[2]] = four.z;
    slots[slot[3]] = four.w;
  }

  const size_t count = vector_slots.size();
  for (size_t i = 0; i < count; ++i) {
    const F32x4 a = vectors[key * count + i];
    slots[vector_slots[i]] = a + (vectors[next * count + i] - a) * t;
  }
}

void PreparedClip::sample(double time, LocalPose& pose) const {
  F32x4* slots = pose.slots().data();
  for (size_t i = 0; i < constants_.size(); ++i) slots[constant_slots_[i]] = constants_[i];
  for (const Timeline& timeline : timelines_) timeline.sample(time, slots);
}

}  // namespace marrow
