#pragma once

#include "ik/landmarks/point_tracks.h"

namespace marrow::ik {

/// Puts left and right back where a tracker has mixed them up, and returns for each frame whether
/// it did. Lengths are in legs, and `noise` is a point's error along one axis.
std::vector<bool> mend_swaps(PointTracks& tracks, double noise);

}  // namespace marrow::ik
