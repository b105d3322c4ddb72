#pragma once

#include "humanoid/humanoid.h"
#include "model/clip.h"

namespace marrow::ik {

/// For a clip whose root never moves, with +Y up: moves the root so that the body rests on zero,
/// and whatever bears it stays put. A jump is lost. Returns each frame's shift.
std::vector<Vec3> stand_on_ground(Clip& clip, const Humanoid& body, double leg_length);

}  // namespace marrow::ik
