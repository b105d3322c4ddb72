#pragma once

#include "cleanup/foot_lock.h"
#include "cleanup/legs.h"
#include "cleanup/stance.h"

/// Clean-up for motion that is already good: feet that the performer planted stay planted on new
/// proportions, and stairs, jumps, spins and lying down stay as performed.
namespace marrow {

/// One of the source's feet in one frame, at the target's scale, with the floor at zero.
struct SourceFoot {
  Vec3 ankle;
  Vec3 ball;
  double sole;
  double hip_height;  // above the ankle
};
using SourceFeet = Pair<std::vector<SourceFoot>>;

/// How surely a foot is planted in each frame, from 0 to 1.
Track planted_weights(std::span<const SourceFoot> foot, double fps);

Stance stance_from(const Pair<Track>& planted);

struct PlantingReport {
  double reseat_max = 0;
  double level_max = 0;
  Corrections pulls;
  Corrections lifts;
};

PlantingReport plant_feet(LowerBody& body, const SourceFeet& source, const Pair<Track>& planted,
                          double fps);

}  // namespace marrow
