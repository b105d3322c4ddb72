#pragma once

#include "retarget/transfer_plan.h"

namespace marrow {

/// The Studio's mapping onto cskel27: world rotations copied by Mixamo name, with no alignment.
/// Fails with `bvh-missing-joint` when a name is absent.
TransferPlan studio_plan(const Skeleton& source);

/// Whether a plain copy is sound: the source rests in a T-pose that faces +Z, with +Y up.
bool rests_like_cskel27(const Skeleton& source, const Humanoid& roles);

}  // namespace marrow
