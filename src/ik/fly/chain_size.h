#pragma once

#include "base/error.h"
#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

/// A chain's size and base in a registered recording. The base is where its base marker was seen.
/// The size, and the base of a chain without that marker, are fitted together with the pose in a
/// sample of the frames that show every marker, and the medians kept.
ChainSize measure_chain(const Chain& chain, const Tracks& registered, Warnings& warnings);

}  // namespace marrow::fly
