#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "skeleton/skeleton.h"

namespace marrow {

/// The joints of one side of a body. A part that the body lacks is kNoJoint.
struct BodySide {
  int32_t shoulder = kNoJoint;
  int32_t upper_arm = kNoJoint;
  int32_t lower_arm = kNoJoint;
  int32_t hand = kNoJoint;
  int32_t upper_leg = kNoJoint;
  int32_t lower_leg = kNoJoint;
  int32_t foot = kNoJoint;
  int32_t toes = kNoJoint;
};

/// Which joint of a skeleton plays which role.
struct Humanoid {
  int32_t hips = kNoJoint;
  std::vector<int32_t> spine;  // from above the hips up to the chest
  std::vector<int32_t> neck;
  int32_t head = kNoJoint;
  std::array<BodySide, 2> sides;  // left, right
};

}  // namespace marrow
