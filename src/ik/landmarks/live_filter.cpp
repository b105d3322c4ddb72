#include "ik/landmarks/live_filter.h"

#include <numbers>

#include "base/rotation.h"

namespace marrow::ik {
namespace {

// The One-Euro filter (Casiez, Roussel and Vogel, 2012): a low-pass that opens with speed.
constexpr double kRestCutoffHz = 1.2;
constexpr double kCutoffHzPerLegPerSecond = 6;
constexpr double kJitterLegsPerSecond = 0.15;
constexpr double kVelocitySeconds = 0.04;

constexpr double kHoldSeconds = 0.4;
constexpr double kFadeSeconds = 0.35;
// After a gap this long, a point needs as long again to be trusted.
constexpr double kRegainSeconds = 0.25;
constexpr double kMeasuringSeconds = 1;
constexpr double kMostBoneStretch = 0.45;  // of its length
// A swap is believed if it leaves this share of the squared jump, and the jump is this large.
constexpr double kSwapGain = 0.25;
constexpr double kLeastSwapLegs = 0.1;
// What stays swapped for longer was the truth.
constexpr double kLongestSwapSeconds = 0.4;

}  // namespace

void LiveFilter::measure(Landmarks& seen, double seconds) {
  double lengths = 0;
  double legs = 0;
  for (const mark::Span& span : mark::kSpans) {
    if (seen.weight_of(span.from, span.to) == 0) continue;
    lengths += (seen.at[span.to] - seen.at[span.from]).norm();
    legs += span.legs;
  }
  if (lengths > 1e-12)
    size_ += (lengths / legs - size_) * (size_ == 0 ? 1 : settling(seconds, kMeasuringSeconds));
  if (size_ == 0) return seen.weights.fill(0);
  for (Vec3& point : seen.at) point /= size_;
}

void LiveFilter::unswap(Landmarks& seen, double seconds) {
  for (size_t i = 0; i < mark::kSwappable.size(); ++i) {
    const mark::Sided pair = mark::kSwappable[i];
    const auto [left, right] = std::array{mark::on(0, pair), mark::on(1, pair)};
    if (seen.weight_of(left, right) == 0 ||
        std::max(points_[left].hidden_seconds, points_[right].hidden_seconds) > 0)
      continue;
    const Vec3 line = seen.at[left] - seen.at[right];
    const Vec3 before = steady_.at[left] - steady_.at[right];
    const double jump = (line - before).squaredNorm();
    const bool is_swapped =
        (line + before).squaredNorm() < kSwapGain * jump && jump > std::pow(2 * kLeastSwapLegs, 2);
    swapped_seconds_[i] = is_swapped ? swapped_seconds_[i] + seconds : 0;
    if (!is_swapped) continue;
    for (int32_t sided = 0; sided < mark::kSideCount; ++sided) {
      if (!mark::swaps_with(sided, pair)) continue;
      const auto [a, b] = std::array{mark::on(0, sided), mark::on(1, sided)};
      if (swapped_seconds_[i] > kLongestSwapSeconds) {
        points_[a].trust = points_[b].trust = std::min(points_[a].trust, 0.5);
        continue;
      }
      std::swap(seen.at[a], seen.at[b]);
      std::swap(seen.weights[a], seen.weights[b]);
    }
  }
}

void LiveFilter::drop_strays(Landmarks& seen, double seconds) {
  for (size_t i = 0; i < bones_.size(); ++i) {
    const mark::Span& bone = mark::kSpans[i];
    if (seen.weight_of(bone.from, bone.to) == 0) continue;
    const double length = (seen.at[bone.to] - seen.at[bone.from]).norm();
    if (bones_[i] == 0) bones_[i] = length;
    const double most = kMostBoneStretch * bones_[i];
    if (std::abs(length - bones_[i]) > most) seen.weights[bone.to] = 0;
    bones_[i] += std::clamp(length - bones_[i], -most, most) * settling(seconds, kMeasuringSeconds);
  }
  for (size_t i = 0; i < bones_.size(); i += 2) {
    const auto [root, middle, end] =
        std::array{mark::kSpans[i].from, mark::kSpans[i].to, mark::kSpans[i + 1].to};
    if (seen.weights[middle] > 0 || seen.weight_of(root, end) == 0 || steady_.weights[middle] == 0)
      continue;
    seen.at[middle] = middle_joint(seen.at[root], seen.at[root] + points_[middle].offset,
                                   seen.at[end], bones_[i], bones_[i + 1]);
    seen.weights[middle] = 1;
  }
}

void LiveFilter::follow(int32_t landmark, const Landmarks& seen, double seconds) {
  Point& point = points_[landmark];
  double& weight = steady_.weights[landmark];
  const int32_t carrier = mark::carrier_of(landmark);
  const Vec3 base = carrier == mark::kNone ? Vec3::Zero() : steady_.at[carrier];
  // A hidden wrist or ankle would swing what it carries about a stale place.
  const bool has_carrier = carrier != mark::kNone && seen.weights[carrier] > 0;
  if (seen.weights[landmark] == 0 || (mark::is_extremity(landmark) && !has_carrier)) {
    point.hidden_seconds += seconds;
    point.trust = std::max(0.0, point.trust - seconds / kRegainSeconds);
    point.velocity.setZero();
    if (point.hidden_seconds > kHoldSeconds)
      weight = std::max(0.0, weight - seconds / kFadeSeconds);
    steady_.at[landmark] = base + point.offset;
    return;
  }
  const Vec3 offset = seen.at[landmark] - (has_carrier ? seen.at[carrier] : base);
  if (weight == 0) point = {.offset = offset, .trust = 1};
  point.hidden_seconds = 0;
  point.trust = std::min(1.0, point.trust + seconds / kRegainSeconds / 2);
  point.velocity +=
      ((offset - point.offset) / seconds - point.velocity) * settling(seconds, kVelocitySeconds);
  const double speed = std::max(0.0, point.velocity.norm() - kJitterLegsPerSecond);
  const double cutoff = kRestCutoffHz + kCutoffHzPerLegPerSecond * speed;
  const double lag =
      smoothing_ / (2 * std::numbers::pi * cutoff) + kRegainSeconds * std::pow(1 - point.trust, 2);
  point.offset += (offset - point.offset) * settling(seconds, lag);
  weight = std::min(1.0, weight + seconds / kFadeSeconds);
  steady_.at[landmark] = base + point.offset;
}

const Landmarks& LiveFilter::update(Landmarks seen, double seconds) {
  measure(seen, seconds);
  unswap(seen, seconds);
  drop_strays(seen, seconds);
  // All hangs from the left shoulder, which the right one then places.
  const auto [left, right] = std::array{mark::on(0, mark::kShoulder), mark::on(1, mark::kShoulder)};
  if (seen.weights[left] == 0 && seen.weights[right] > 0 && steady_.weights[right] > 0) {
    seen.at[left] = seen.at[right] - points_[right].offset;
    seen.weights[left] = 1;
  }
  for (const int32_t landmark : mark::carrying_order()) follow(landmark, seen, seconds);
  return steady_;
}

}  // namespace marrow::ik
