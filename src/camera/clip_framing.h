#pragma once

#include "camera/framing.h"
#include "play/frame_poser.h"

namespace marrow {

/// Adds every vertex of the character in each of the first `frames` that `poser` gives.
void add_clip(SupportFinder& finder, const Character& character, FramePoser& poser, size_t frames);

}  // namespace marrow
