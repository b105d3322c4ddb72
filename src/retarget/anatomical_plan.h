#pragma once

#include "humanoid/clip_analysis.h"
#include "retarget/convert.h"
#include "retarget/target.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// How a target stands: its floor, its facing and the shape of its legs.
TargetPlan standing_plan(const Target& target);

/// A turn and a lift that stand a humanoid target on zero, +Y up and facing +Z, in its own units.
Affine target_to_world(const Target& target);

/// The general mapping: each of the target's parts takes the anatomical frame of the source's.
/// Fails with `not-humanoid` unless both are.
TransferPlan anatomical_plan(const ClipAnalysis& source, const Target& target, Cleanup cleanup);

/// Warns of a floor that slopes or drifts, unless `cleanup` levels it.
void warn_of_uneven_floor(const ClipAnalysis& source, Cleanup cleanup, Warnings& warnings);

}  // namespace marrow
