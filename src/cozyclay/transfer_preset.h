#pragma once

#include "retarget/transfer_plan.h"

namespace marrow {

/// CozyClay's mapping onto cskel27: world rotations copied by Mixamo name, with no alignment.
/// Fails with `bvh-missing-joint` when a name is absent.
TransferPlan studio_plan(const Skeleton& source);

/// Whether the skeleton has every name that CozyClay's converter asks for, prefix and all.
bool has_studio_names(const Skeleton& source);

}  // namespace marrow
