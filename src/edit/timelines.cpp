#include <algorithm>
#include <queue>

#include "edit/dense_track.h"

namespace marrow {
namespace {

// Of the keys of the next finer timeline.
constexpr double kLevelShare = 0.65;
// A longer stretch is searched at only this many frames.
constexpr uint32_t kMostLooks = 256;

/// Between two keys, with the frame that a straight line misses most.
struct Stretch {
  double miss;
  uint32_t from;
  uint32_t worst;
  uint32_t to;

  bool operator<(const Stretch& other) const {
    return std::pair(miss, other.from) < std::pair(other.miss, from);
  }
};

Stretch measure_stretch(std::span<const DenseTrack> tracks, std::span<const double> levers,
                        uint32_t from, uint32_t to) {
  const uint32_t stride = (to - from) / kMostLooks + 1;
  std::vector<double> misses((to - from - 1) / stride + 1);
  for (size_t t = 0; t < tracks.size(); ++t) {
    const DenseTrack& track = tracks[t];
    const bool is_turn = track.channel == Channel::kRotation;
    const Vec4 a = track.at(from);
    const Vec4 b = track.at(to) * (is_turn && a.dot(track.at(to)) < 0 ? -1 : 1);
    for (size_t i = 1; i < misses.size(); ++i) {
      const Vec4 line = a + (b - a) * (static_cast<double>(i * stride) / (to - from));
      const Vec4 value = track.at(from + i * stride);
      const double cosine = line.dot(value);
      misses[i] += levers[t] * levers[t] *
                   (is_turn ? 4 * (1 - cosine * cosine / (line.squaredNorm() * value.squaredNorm()))
                            : (line - value).squaredNorm());
    }
  }
  // Kept off the ends, so that the search takes no quadratic time.
  const auto margin = static_cast<ptrdiff_t>(misses.size() / 16);
  const auto worst = std::max_element(misses.begin() + 1 + margin, misses.end() - margin);
  return {*worst, from, from + static_cast<uint32_t>(worst - misses.begin()) * stride, to};
}

}  // namespace

std::vector<Timeline> nested_timelines(std::span<const DenseTrack> tracks,
                                       std::span<const double> levers, size_t frames) {
  std::vector<uint32_t> order{0};
  std::priority_queue<Stretch> stretches;
  const auto add = [&](uint32_t from, uint32_t to) {
    if (to - from > 1) stretches.push(measure_stretch(tracks, levers, from, to));
  };
  if (frames > 1) add(0, order.emplace_back(frames - 1));
  while (!stretches.empty()) {
    const Stretch split = stretches.top();
    stretches.pop();
    order.push_back(split.worst);
    add(split.from, split.worst);
    add(split.worst, split.to);
  }
  std::vector<Timeline> timelines;
  for (size_t count = frames; count > 0;
       count = static_cast<size_t>(static_cast<double>(count) * kLevelShare)) {
    std::ranges::sort(
        timelines.emplace_back(order.begin(), order.begin() + static_cast<ptrdiff_t>(count)));
  }
  std::ranges::reverse(timelines);
  return timelines;
}

}  // namespace marrow
