#pragma once

#include "cleanup/legs.h"
#include "retarget/source_motion.h"

namespace marrow {

/// The target's legs and root as the source poses them.
LowerBody transfer_lower_body(const SourceMotion& motion, const TransferPlan& plan);

/// The driven joints' world rotations, as frames x joints: thighs and shins from `body`, and
/// everything else from the source.
std::vector<Quat> transfer(const SourceMotion& motion, const LowerBody& body,
                           const TransferPlan& plan);

/// The target's clip, from those and the places of its hips.
Clip target_clip(std::vector<Quat> worlds, std::span<const Vec3> root, const TransferPlan& plan,
                 double frame_time);

}  // namespace marrow
