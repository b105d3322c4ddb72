#pragma once

#include "base/error.h"
#include "ik/landmarks/point_tracks.h"

namespace marrow::ik {

struct Mended {
  /// A point's error along one axis, in legs, as the changing lengths of the bones show it.
  double noise = 0;
  double detail_seconds = 0;  // what is quicker was taken for jitter
  std::vector<size_t> swapped_frames;
  std::vector<size_t> outlier_frames;

  /// Whether the points are an estimate. Exact ones are followed whatever pose they make.
  [[nodiscard]] bool is_noisy() const { return noise > 0.004; }
  [[nodiscard]] Warnings warnings() const;
};

/// Undoes a tracker's faults: swaps of left and right, outliers and jitter. Lengths are in legs.
/// Points that have none of these are left as they are.
Mended mend(PointTracks& tracks);

}  // namespace marrow::ik
