#pragma once

#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

/// Nearer the plane of symmetry than this, a point is on it.
constexpr double kMidlineTolerance = 1e-6;

/// A chain's size by the distances between its markers that no pose changes; 1 if it has none that
/// were seen. Mirrored markers count as their midpoint, since a tracker's bias in width cancels.
double ruler_scale(const Chain& chain, const Tracks& registered);

}  // namespace marrow::fly
