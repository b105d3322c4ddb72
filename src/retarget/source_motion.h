#pragma once

#include <vector>

#include "contacts/parts.h"
#include "model/clip.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// What a transfer reads of its source, in the working space.
struct SourceMotion {
  std::vector<std::vector<Quat>> rotations;  // a world track for each joint; empty if not needed
  std::vector<Vec3> travel;
};

SourceMotion source_motion(const Clip& clip, const TransferPlan& plan);

/// Poses the source by `motion` as the filters left it, turns its tracks into anatomical frames if
/// the plan has them, and returns where its parts are in each frame.
std::vector<Markers> pose_source(const Clip& clip, SourceMotion& motion, const TransferPlan& plan);

}  // namespace marrow
