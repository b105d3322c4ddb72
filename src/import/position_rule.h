#pragma once

#include "model/clip.h"

namespace marrow {

/// Whether a clip, read with its position channels in place of its offsets, shows that they were
/// meant to add: its bones collapse, or it is sunk into the floor by the root's own offset.
bool positions_add_to_offsets(const Clip& replaced);

}  // namespace marrow
