#pragma once

#include "base/function_ref.h"
#include "ik/people/guide.h"

namespace marrow::ik {

/// Called now and then with the frames that are done.
using Progress = FunctionRef<void(size_t frames)>;

/// Fits every frame, from no knowledge of where the body is or faces, and bridges the gaps. Only
/// the roots are translated. `guide` is null for a skeleton that is no person's.
Clip track_skeleton(const SkeletonModel& model, const Sightings& sightings, double frame_time,
                    Guide* guide, Progress progress);

}  // namespace marrow::ik
