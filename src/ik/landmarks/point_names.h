#pragma once

#include "ik/landmarks/landmarks.h"

namespace marrow::ik {

/// The landmark that each name means, or mark::kNone. Case, separators and the place of the side do
/// not matter. Of two names for one landmark, the first has it.
std::vector<int32_t> landmarks_named(std::span<const std::string> names);

}  // namespace marrow::ik
