#pragma once

#include <span>

#include "cleanup/foot_lock.h"
#include "cleanup/legs.h"

namespace marrow {

/// Moves the whole clip so that its usual touch-down is at zero, and returns how far it rose.
/// Going by the lowest frame instead would hoist everything by one dip.
double settle_on_floor(LowerBody& body);

/// A smooth track that is nowhere below `depths`, nor below zero.
Track smooth_envelope(std::span<const double> depths, size_t half);

struct FloorCorrections {
  Corrections legs;
  Corrections body;
};

/// Leaves no sole below zero. The error is in the leg, so the leg is bent first; the body rises
/// only by what the leg cannot give.
FloorCorrections keep_above_floor(LowerBody& body, double fps);

}  // namespace marrow
