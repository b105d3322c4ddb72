#pragma once

#include "retarget/target.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// Finds the joints that lie along each limb's bones, and drives them by their shares of its twist.
void plan_twists(const Target& target, TransferPlan& plan);

}  // namespace marrow
