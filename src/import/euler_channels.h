#pragma once

#include <vector>

#include "formats/bvh.h"

namespace marrow {

/// Each joint's rotation in each frame: the product of its rotation channels in listed order.
std::vector<Quat> rotations_from_channels(const BvhFile& file);

}  // namespace marrow
