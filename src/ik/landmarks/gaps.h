#pragma once

#include "ik/landmarks/point_tracks.h"

namespace marrow::ik {

/// Gives every hidden landmark a place, on a smooth curve about the one that carries it. In the
/// result a weight is how far that place is to be believed: 1 until it has been hidden for a while.
PointTracks with_gaps_filled(const PointTracks& tracks);

}  // namespace marrow::ik
