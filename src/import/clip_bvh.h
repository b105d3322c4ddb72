#pragma once

#include "formats/bvh.h"
#include "model/clip.h"

namespace marrow {

/// A clip as a BVH table: ZXY rotations on every joint, and positions, which replace the offset, on
/// those that move. Joints are put in depth-first order, as the format needs.
BvhFile bvh_from_clip(const Clip& clip);

}  // namespace marrow
