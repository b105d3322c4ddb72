#pragma once

#include "motion/clip.h"
#include "motion/take.h"

/// Resampling that keeps the duration and the first frame. Past the source's end, its last frame
/// holds. Rotations blend by the short arc and translations linearly.
namespace marrow {

/// How many frames `frames` become at `ratio` times the rate. Fails past limits::kFrames.
size_t retimed_frame_count(size_t frames, double ratio);

Clip retime(const Clip& clip, double fps);

/// Joints are rebuilt by FK, which keeps bone lengths, when the take's own joints agree with FK on
/// cskel27's bones. Otherwise the joints are the authority, and blend linearly.
Take retime(const Take& take, double fps);

}  // namespace marrow
