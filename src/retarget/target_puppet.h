#pragma once

#include "retarget/target.h"
#include "retarget/transfer_plan.h"

namespace marrow {

/// The joints that the plan drives, with the target's outline on them, in the working space.
Puppet puppet_of(const Target& target, const TransferPlan& plan);

}  // namespace marrow
