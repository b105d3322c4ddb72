#pragma once

#include "cleanup/legs.h"
#include "retarget/source_motion.h"

namespace marrow {

/// The target's legs and root as the source poses them.
LowerBody transfer_lower_body(const SourceMotion& motion, const TransferPlan& plan);

/// The target's clip: thighs, shins and root from `body`, everything else from the source.
Clip transfer(const SourceMotion& motion, const LowerBody& body, const TransferPlan& plan,
              double frame_time);

}  // namespace marrow
