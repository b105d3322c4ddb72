#include "cleanup/tracks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace marrow {
namespace {

Run window_at(size_t frame, size_t half, size_t frames) {
  return {frame - std::min(frame, half), frame + std::min(half, frames - 1 - frame) + 1};
}

/// Keeps the frames that may yet be a window's extreme, best first.
template <class Beats>
Track moving_extreme(std::span<const double> track, size_t half, Beats beats) {
  Track out(track.size());
  std::vector<size_t> queue(track.size());
  size_t head = 0;
  size_t tail = 0;
  size_t next = 0;
  for (size_t f = 0; f < track.size(); ++f) {
    const Run window = window_at(f, half, track.size());
    for (; next < window.end; ++next) {
      while (tail > head && !beats(track[queue[tail - 1]], track[next])) --tail;
      queue[tail++] = next;
    }
    while (queue[head] < window.begin) ++head;
    out[f] = track[queue[head]];
  }
  return out;
}

}  // namespace

size_t frames_in(double seconds, double fps) {
  return static_cast<size_t>(std::max(1.0, std::round(seconds * fps)));
}

Track moving_average(std::span<const double> track, size_t half) {
  Track sums(track.size() + 1, 0.0);
  std::partial_sum(track.begin(), track.end(), sums.begin() + 1);
  Track out(track.size());
  for (size_t f = 0; f < track.size(); ++f) {
    const Run window = window_at(f, half, track.size());
    out[f] = (sums[window.end] - sums[window.begin]) / static_cast<double>(window.length());
  }
  return out;
}

Track moving_minimum(std::span<const double> track, size_t half) {
  return moving_extreme(track, half, std::less());
}

Track moving_maximum(std::span<const double> track, size_t half) {
  return moving_extreme(track, half, std::greater());
}

Track rate_of_change(std::span<const double> track, size_t half, double fps) {
  Track out(track.size());
  for (size_t f = 0; f < track.size(); ++f) {
    const Run window = window_at(f, half, track.size());
    const auto steps = static_cast<double>(std::max<size_t>(1, window.length() - 1));
    out[f] = (track[window.end - 1] - track[window.begin]) / steps * fps;
  }
  return out;
}

std::vector<Run> runs_of(std::span<const uint8_t> flags) {
  std::vector<Run> runs;
  for (size_t f = 0; f < flags.size(); ++f) {
    if (flags[f] == 0) continue;
    if (runs.empty() || runs.back().end != f) runs.push_back({f, f});
    runs.back().end = f + 1;
  }
  return runs;
}

void set_run(std::span<uint8_t> flags, Run run, bool value) {
  std::ranges::fill(flags.subspan(run.begin, run.length()), value);
}

void remove_flicker(Flags& flags, size_t min_length) {
  size_t previous_end = 0;
  for (const Run run : runs_of(flags)) {
    if (run.length() < min_length) {
      set_run(flags, run, false);
      continue;
    }
    const Run gap{previous_end, run.begin};
    if (previous_end > 0 && gap.length() < min_length) set_run(flags, gap, true);
    previous_end = run.end;
  }
}

}  // namespace marrow
