#pragma once

#include <vector>

#include "humanoid/figure.h"
#include "humanoid/humanoid.h"
#include "model/clip.h"

/// Bones that belong with one part of a body but hang from another: loose limbs, copies of limbs,
/// and skinned bones that hang from controls.
namespace marrow {

/// For each joint of a character at rest, the one that it should move with in place of its parent,
/// or kNoJoint.
std::vector<int32_t> find_carriers(const Figure& figure, const Humanoid& body);

/// The joint that each one moves with: its carrier, or else its parent.
std::vector<int32_t> holders_of(std::vector<int32_t> parents, std::span<const int32_t> carriers);

/// Every joint after the one that it moves with.
std::vector<int32_t> carrying_order(std::span<const int32_t> holders);

/// Rewrites the local transforms of a clip so that each joint keeps its place on its carrier. A
/// joint that `is_driven` keeps its world rotation too. Only the hips may have a translation track.
void carry_loose_joints(Clip& clip, std::span<const int32_t> carriers,
                        const std::vector<bool>& is_driven);

}  // namespace marrow
