#pragma once

#include "humanoid/body_frames.h"
#include "model/clip.h"

namespace marrow {

/// The height along `up` of the lowest level that the feet stand on.
double detect_floor(const Clip& clip, const Humanoid& body, const BodyFrames& frames,
                    const Vec3& up);

}  // namespace marrow
