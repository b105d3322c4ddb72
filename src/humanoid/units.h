#pragma once

#include "base/error.h"
#include "humanoid/body_frames.h"
#include "model/clip.h"

namespace marrow {

/// Metres in one of a person's units. The legs' length decides; where that could be a child's in
/// one unit or an adult's in another, gravity and the pace of walking do. A close call warns.
double units_of_person(const Clip& clip, const Humanoid& body, const BodyFrames& frames,
                       const Vec3& up, Warnings& warnings);

/// Metres, centimetres or millimetres, for a skeleton of that size that is no person's.
double units_of_shape(double size);

}  // namespace marrow
