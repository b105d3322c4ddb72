#pragma once

#include "cozyclay/take.h"
#include "import/motion_archive.h"

namespace marrow {

struct MotionOrTake : ArchivedMotion {
  std::optional<Take> take;
};

/// Any npz of motion: what read_body_motion reads, or a take, which is given as a clip too.
MotionOrTake read_motion_archive(ByteView archive, const std::optional<Vec3>& up = {});

}  // namespace marrow
