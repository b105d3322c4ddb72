#pragma once

#include "cleanup/legs.h"

namespace marrow {

struct GroundLine {
  Track heights;
  std::vector<Run> jumps;
};

/// Per-frame floor height under the supporting foot, in metres. Jumps keep their air.
GroundLine ground_line(const LowerBody& body, const Pair<Flags>& support, double fps);

/// Lowers each frame by its floor height. Returns the largest move.
double level(LowerBody& body, std::span<const double> heights);

}  // namespace marrow
