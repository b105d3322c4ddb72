#pragma once

#include "humanoid/clip_analysis.h"
#include "retarget/convert.h"
#include "retarget/target.h"

namespace marrow {

struct Retargeted {
  Conversion conversion;       // its clip holds the joints that move, and their ancestors
  std::vector<int32_t> bones;  // which of the target's joints each of those is
  SourceHints space;           // what the clip's numbers mean, so that it can be a source in turn
  Warnings warnings;           // beside those of the source and the target
};

Retargeted retarget(const Clip& clip, const ClipAnalysis& analysis, const Target& target,
                    Cleanup cleanup);

/// Puts a clip that was made for the target in place of the result's, as it is. `nodes` are the
/// target's joint for each of the clip's, or kNoJoint, and `roles` are the clip's.
void keep_own_clip(const Clip& clip, const Humanoid& roles, std::span<const int32_t> nodes,
                   const Target& target, Retargeted& result);

}  // namespace marrow
