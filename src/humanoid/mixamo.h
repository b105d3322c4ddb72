#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/skeleton.h"

namespace marrow {

/// The first name that ends with a Mixamo bone name, ignoring case and punctuation, as CozyClay
/// matches bones: "mixamorig:LeftArm", "mixamorig1LeftArm" and "left_arm" are all LeftArm.
int32_t find_mixamo_bone(std::span<const std::string> names, std::string_view bone);

}  // namespace marrow
