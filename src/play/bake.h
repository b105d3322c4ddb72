#pragma once

#include "play/tracks.h"

namespace marrow {

/// Samples tracks at even steps from time zero. Each node becomes a joint; scales are left out.
Clip bake_clip(std::span<const KeyTrack> tracks, const Hierarchy& nodes, size_t frame_count,
               double frame_time);

}  // namespace marrow
