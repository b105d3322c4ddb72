#pragma once

#include "humanoid/clip_analysis.h"

namespace marrow {

/// Swaps a humanoid's left and right. The skeleton stays as it is, so it need not be symmetric.
/// Joints with no role go with the one that lies opposite.
void mirror(Clip& clip, const SourceHints& hints);

}  // namespace marrow
