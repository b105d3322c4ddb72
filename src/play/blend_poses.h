#pragma once

#include "model/pose.h"

/// `shares` has a number for each slot, from the first, of all the poses given.
namespace marrow {

/// Moves each slot of `pose` towards `target`. Rotations are slerped.
void blend(LocalPose& pose, const LocalPose& target, std::span<const float> shares);

/// Adds how `target` differs from `reference`.
void add_difference(LocalPose& pose, const LocalPose& target, const LocalPose& reference,
                    std::span<const float> shares);

}  // namespace marrow
