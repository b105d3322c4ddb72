#pragma once

#include <span>
#include <string>
#include <vector>

namespace marrow {

/// Joint names that every BVH reader takes whole and tells apart. BVH has no escapes, so what would
/// end a name early becomes an underscore, and a name that is taken gets a number.
std::vector<std::string> portable_names(std::span<const std::string> names);

}  // namespace marrow
