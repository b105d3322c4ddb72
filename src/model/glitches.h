#pragma once

#include <vector>

#include "base/error.h"
#include "model/clip.h"

namespace marrow {

/// Ascending: the frames of each brief stretch that a clip jumps into or out of further than any
/// body moves, such as a tracker's dropout or a blank first frame.
std::vector<size_t> find_glitches(const Clip& clip);

/// Blends those frames from their good neighbours.
void bridge_frames(Clip& clip, std::span<const size_t> frames);

/// Bridges what find_glitches finds, with a warning.
void repair_glitches(Clip& clip, Warnings& warnings);

/// Such as "frames 2 to 6, 40".
std::string describe_frames(std::span<const size_t> frames);

}  // namespace marrow
