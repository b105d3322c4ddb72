#pragma once

#include "base/error.h"
#include "ik/landmarks/point_tracks.h"

/// What a recording's axes are, which its file does not say. Lengths are in legs.
namespace marrow::ik {

/// Whether the points are given from the hips, as most estimators that see one camera give them.
bool has_pinned_hips(const PointTracks& tracks);

/// The signed axis along which the body stands, or rests on zero. A close call warns.
Vec3 guess_up(const PointTracks& tracks, const Vec3& usual, bool is_pinned, Warnings& warnings);

/// How far knees, toes and the nose stand out, on average, the way that is forward by the line of
/// the hips or the shoulders. Nothing if the frame does not show that.
std::optional<double> forwardness(const PointTracks& tracks, size_t frame, mark::Sided pair);

/// Whether they stand out backward.
bool is_left_handed(const PointTracks& tracks);

}  // namespace marrow::ik
