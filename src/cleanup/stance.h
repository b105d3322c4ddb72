#pragma once

#include "cleanup/legs.h"

namespace marrow {

// Video drifts vertically, so "low" always means low for this stretch: long enough to hold a step.
constexpr double kLocalLowReachSeconds = 0.5;
// Vertical speed over anything shorter is mostly noise.
constexpr double kSpeedReachSeconds = 2.0 / 30;

struct Stance {
  Pair<Flags> support;  // the foot is on the floor, though it may pivot or drag
  Pair<Flags> contact;  // it also stays in one spot
};

Stance detect_stance(const LowerBody& body, double fps);

}  // namespace marrow
