#pragma once

#include <optional>

#include "base/error.h"
#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

struct HumanoidSearch {
  std::optional<Humanoid> body;
  std::vector<std::string> missing_roles;  // why there is no body

  /// Fails with `not-humanoid`, listing them. `whose` is "motion" or "character".
  [[nodiscard]] const Humanoid& require(const char* whose) const;
};

/// Finds every role that is not given. Fails with `bad-bone-map` when the given ones make no body.
HumanoidSearch detect_humanoid(const Figure& figure, RoleOverrides given, Warnings& warnings);

}  // namespace marrow
