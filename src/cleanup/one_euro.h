#pragma once

#include <span>

#include "base/geometry.h"

namespace marrow {

/// The One-Euro filter (Casiez, Roussel and Vogel, 2012) on rotations: a causal low-pass that
/// opens with speed, so that arms lose their tremor and keep their punches. The tracks are of one
/// length.
void one_euro_filter(std::span<const std::span<Quat>> tracks, double fps);

}  // namespace marrow
