#pragma once

#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {

/// Fits every frame, from no knowledge of where the body is or faces, and bridges the gaps. Only
/// the roots are translated.
Clip track_skeleton(const SkeletonModel& model, const Sightings& sightings, double frame_time);

}  // namespace marrow::ik
