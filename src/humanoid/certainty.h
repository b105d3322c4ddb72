#pragma once

#include <array>
#include <cstdint>

#include "base/error.h"
#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// Why a joint has its role. web/src/core/bone-map.ts names these bits.
enum Reason : uint8_t { kGiven = 1, kByName = 2, kByShape = 4, kBySkin = 8 };

struct Certainty {
  /// From 0 to 1, that this is a person.
  double person = 0;
  bool is_on_all_fours = false;
  std::array<double, kRoles> roles{};
  std::array<uint8_t, kRoles> reasons{};
};

/// Weighs what speaks for each role, and against the body being a person's. Warns where it may
/// not be.
Certainty assess(const Figure& figure, const Humanoid& body, RoleOverrides given, const char* whose,
                 Warnings& warnings);

}  // namespace marrow
