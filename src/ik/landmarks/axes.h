#pragma once

#include "base/error.h"
#include "ik/landmarks/point_tracks.h"

/// What a recording's axes are, which its file does not say. Lengths are in legs.
namespace marrow::ik {

/// Whether the points are given from the hips, as most estimators that see one camera give them.
bool has_pinned_hips(const PointTracks& tracks);

/// The signed axis along which the body stands, or rests on zero. A close call warns.
Vec3 guess_up(const PointTracks& tracks, const Vec3& usual, bool is_pinned, Warnings& warnings);

/// Whether knees, toes and the nose all point against the way that left and up make forward.
bool is_left_handed(const PointTracks& tracks);

}  // namespace marrow::ik
