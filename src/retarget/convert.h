#pragma once

#include <cstdint>

#include "contacts/settle.h"
#include "model/clip.h"
#include "retarget/transfer_plan.h"

namespace marrow {

enum class Cleanup : uint8_t {
  kNone,   // transfer only
  kFeet,   // keep planted feet planted, and filter nothing
  kBody,   // the same for every part, with the arms clear and twist shared
  kVideo,  // filter, flatten the ground and lock the feet, as CozyClay does for video
};

/// What clean-up changed. Lengths are metres on a body with cskel27's legs.
struct CleanupReport {
  size_t spin_frames = 0;
  size_t filtered_joints = 0;
  double reseat_max = 0;
  double level_max = 0;
  std::vector<Run> jumps;
  size_t bridged_frames = 0;
  Corrections lock_pulls;
  double floor_shift = 0;
  FloorCorrections floor;
  WorstFrames worst;
};

struct Conversion {
  Clip clip;
  Stance stance;  // `contact` includes bridged gaps
  CleanupReport report;
};

/// Filters the source, transfers it, and grounds the target. `fps` sets every window's length.
Conversion convert(const Clip& source, const TransferPlan& plan, Cleanup cleanup, double fps);

}  // namespace marrow
