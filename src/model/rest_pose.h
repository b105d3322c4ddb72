#pragma once

#include <span>

#include "model/clip.h"

namespace marrow {

/// Rewrites a clip so that no joint is turned or scaled at rest, as in BVH. Every joint stays where
/// it was in every frame. Scales go into the lengths, which is exact where they are uniform and
/// steady; of a scale track, the first frame counts.
void to_world_axes(Clip& clip);

/// Gives a clip the rotations and translations of an edited copy that has the world's axes.
void take_from_world_axes(Clip plain, Clip& clip);

/// As to_world_axes, with the pose of one frame as the rest pose.
void rest_at_frame(Clip& clip, size_t frame);

/// Some joints of a clip that has the world's axes, ascending, each below its nearest ancestor
/// among them. They keep their world rotations, and a root among them its place. `placement` is a
/// turn and a uniform scale for the whole.
Clip select_joints(const Clip& clip, std::span<const int32_t> joints, const Affine& placement);

}  // namespace marrow
