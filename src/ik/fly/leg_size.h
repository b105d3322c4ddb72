#pragma once

#include <vector>

#include "base/error.h"
#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

struct LegSize {
  Vec3 origin;
  std::vector<double> lengths;  // of the segment that leads to each joint; the first is 0
  bool is_placed = false;       // its first joint was seen
};

/// Medians over a registered recording, and the mesh's own values for what was never seen.
/// With `mirror`, a leg and its mirror image share the mean of their lengths.
std::vector<LegSize> measure_legs(const Model& model, const Tracks& registered, bool mirror,
                                  Warnings& warnings);

}  // namespace marrow::fly
