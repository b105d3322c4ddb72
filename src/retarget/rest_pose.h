#pragma once

#include <span>

#include "motion/clip.h"

namespace marrow {

/// Rewrites a clip so that `pose` (one local transform a joint) is what it shows with no rotations.
/// Every joint stays where it was in every frame. Scales, which must be uniform to stay exact, are
/// taken into the lengths.
void set_rest_pose(Clip& clip, std::span<const Trs> pose);

/// The same, for the pose that the clip has in one of its frames.
void rest_at_frame(Clip& clip, size_t frame);

}  // namespace marrow
