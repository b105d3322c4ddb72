#pragma once

#include <vector>

#include "cleanup/tracks.h"
#include "motion/clip.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// What a transfer reads of its source, in world space and at the target's scale.
struct SourceMotion {
  std::vector<std::vector<Quat>> rotations;  // a track for each joint; empty where not needed
  std::vector<Vec3> travel;
};

SourceMotion source_motion(const Clip& clip, const TransferPlan& plan);

/// The height of the lowest ankle or toe in each frame, posed by `motion` as it now stands.
Track sole_heights(const Clip& clip, const SourceMotion& motion, const TransferPlan& plan);

}  // namespace marrow
