#pragma once

#include <cstdint>
#include <vector>

#include "humanoid/humanoid.h"

namespace marrow {

/// How one skeleton's motion goes onto another.
struct TransferPlan {
  Humanoid source_roles;
  Humanoid target_roles;
  Skeleton target;
  std::vector<int32_t> source_of;  // for each target joint, whose world rotation it takes
  int32_t travel_joint = 0;        // the source joint whose path the target's hips follow
  double scale = 1;                // target metres for one source unit
};

}  // namespace marrow
