#pragma once

#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {

enum class BoneLengths : uint8_t {
  kMeasured,  // each bone's median in the keypoints; those never seen are scaled
  kScaled,    // the skeleton's proportions, at the keypoints' size
  kSkeleton,
};

/// The factor from the skeleton's size to the keypoints'.
double measure_scale(const SkeletonModel& model, const Sightings& sightings);

/// Gives each bone that the keypoints show its own length there.
void measure_bones(SkeletonModel& model, const Sightings& sightings);

}  // namespace marrow::ik
