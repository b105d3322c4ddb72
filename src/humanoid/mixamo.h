#pragma once

#include <span>
#include <string>
#include <string_view>

#include "humanoid/humanoid.h"

namespace marrow {

/// The first name that ends with a Mixamo bone name, ignoring case and punctuation, as the Studio
/// matches bones: "mixamorig:LeftArm", "mixamorig1LeftArm" and "left_arm" are all LeftArm.
int32_t find_mixamo_bone(std::span<const std::string> names, std::string_view bone);

/// Roles by Mixamo's names, which cskel27 shares.
Humanoid mixamo_humanoid(std::span<const std::string> names);

}  // namespace marrow
