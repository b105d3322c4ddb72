#pragma once

#include "import/analysis.h"
#include "retarget/target.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// The general mapping: each of the target's parts takes the anatomical frame of the source's.
/// Fails with `not-humanoid` unless both are.
TransferPlan anatomical_plan(const ClipAnalysis& source, const Target& target);

}  // namespace marrow
