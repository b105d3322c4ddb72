#pragma once

#include <optional>

#include "base/error.h"
#include "humanoid/certainty.h"
#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

struct HumanoidSearch {
  std::optional<Humanoid> body;
  std::vector<std::string> missing_roles;  // why there is no body
  /// The joints that were added, after the skeleton's own, for those that its limbs lack.
  std::vector<StandIn> stand_ins;
  int32_t own_joints = 0;
  Certainty certainty;

  [[nodiscard]] bool is_stand_in(int32_t joint) const { return joint >= own_joints; }

  /// Fails with `not-humanoid`, listing them. `whose` is "motion" or "character".
  [[nodiscard]] const Humanoid& require(const char* whose) const;
};

/// Finds every role that is not given, and adds the stand-ins to `figure`. Fails with
/// `bad-bone-map` when the given roles make no body. `whose` is as above.
HumanoidSearch detect_humanoid(Figure& figure, RoleOverrides given, const char* whose,
                               Warnings& warnings);

}  // namespace marrow
