#pragma once

#include "humanoid/figure.h"

/// Where a bone ends when no joint of its limb says so.
namespace marrow {

/// Whether `count` or more of its children each go on some way, as fingers do.
bool is_fan(const Figure& figure, int32_t joint, int count = 3);

/// From `joint` to where its bone ends, in its frame. `above` is the joint before it in its limb,
/// if any. Zero if nothing says.
Vec3 tip_of(const Figure& figure, int32_t joint, int32_t above);

/// The way from `joint` down to the end of all that hangs from it, flesh included.
double reach_of_flesh(const Figure& figure, int32_t joint);

/// A hand or a foot that hangs outside its limb, by its lying at the `tip` of `lower`.
int32_t joint_at_tip(const Figure& figure, int32_t lower, const Vec3& tip);

}  // namespace marrow
