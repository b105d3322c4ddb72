#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Per-frame series and the sliding windows over them. A window is centred, reaches `half` frames
/// each way, and shrinks at the ends. Each costs the same whatever its width.
namespace marrow {

using Track = std::vector<double>;
using Flags = std::vector<uint8_t>;

/// A duration in frames, at least one, so that a slow clip gets the tightest window and not none.
size_t frames_in(double seconds, double fps);

Track moving_average(std::span<const double> track, size_t half);
Track moving_minimum(std::span<const double> track, size_t half);
Track moving_maximum(std::span<const double> track, size_t half);

/// Change per second across the window, which sees through frame-to-frame noise.
Track rate_of_change(std::span<const double> track, size_t half, double fps);

/// Frames [begin, end).
struct Run {
  size_t begin;
  size_t end;

  [[nodiscard]] size_t length() const { return end - begin; }
  bool operator==(const Run&) const = default;
};

std::vector<Run> runs_of(std::span<const uint8_t> flags);

void set_run(std::span<uint8_t> flags, Run run, bool value);

/// Clears runs shorter than `min_length`, then fills the gaps between runs that are.
void remove_flicker(Flags& flags, size_t min_length);

}  // namespace marrow
