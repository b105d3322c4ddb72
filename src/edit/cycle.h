#pragma once

#include "humanoid/clip_analysis.h"

namespace marrow {

/// Its last frame is its first again.
struct Cycle {
  size_t first = 0;
  size_t last = 0;
};

/// The stretch whose ends are most alike in pose and velocity, for how much happens between them.
/// A clip that is nearly a loop is taken whole.
Cycle find_cycle(const Clip& clip, const SourceHints& hints);

}  // namespace marrow
