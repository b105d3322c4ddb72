#pragma once

#include <algorithm>

#include "model/clip.h"

/// Resampling that keeps the duration and the first frame. Past the source's end, its last frame
/// holds. Rotations blend by the short arc and translations linearly.
namespace marrow {

/// Where a new frame falls among the source's.
struct Between {
  size_t before;
  size_t after;
  double t;

  Between(size_t frame, double ratio, size_t source_frames, double start = 0) {
    const double position = start + static_cast<double>(frame) / ratio;
    before = std::min(static_cast<size_t>(position), source_frames - 1);
    after = std::min(before + 1, source_frames - 1);
    t = before == after ? 0 : position - static_cast<double>(before);
  }
};

/// How many frames `frames` become at `ratio` times the rate. Fails past limits::kFrames.
size_t retimed_frame_count(size_t frames, double ratio);

/// New frames, `ratio` of them to each of the source's, from the source's frame `start`.
struct Sampling {
  double ratio;
  size_t count;
  double start = 0;
};

Clip resample(const Clip& clip, const Sampling& sampling, double fps);
Clip retime(const Clip& clip, double fps);

/// Of two takes of the same frames: the first, fading evenly into the second.
Clip cross_fade(Clip from, const Clip& to);

/// The same for any other track of a clip: `width` numbers a frame.
std::vector<double> resample_rows(std::span<const double> rows, size_t width,
                                  const Sampling& sampling);
std::vector<double> retime_rows(std::span<const double> rows, size_t width, double ratio);

}  // namespace marrow
