#pragma once

#include "humanoid/clip_analysis.h"

namespace marrow {

/// Makes a clip end as it starts, in pose and in velocity, but for its travel over the ground. The
/// change is spread over the clip, and a foot takes its part while it swings.
void close_loop(Clip& clip, const SourceHints& hints);

/// The same for any other track of a clip, in value alone: `width` numbers a frame.
void close_rows(std::span<double> rows, size_t width);

}  // namespace marrow
