#pragma once

#include <span>
#include <vector>

#include "formats/bvh.h"

namespace marrow {

/// Each joint's rotation in each frame: the product of its rotation channels in listed order.
/// Where `wanted` lists joints, in ascending order, the others are left unturned.
std::vector<Quat> rotations_from_channels(const BvhFile& file,
                                          std::span<const int32_t> wanted = {});

}  // namespace marrow
