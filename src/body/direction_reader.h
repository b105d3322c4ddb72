#pragma once

#include <utility>

#include "body/directions.h"
#include "body/ranged_archive.h"

namespace marrow {

/// Reads a member of shape (vertices, 3, n) straight into its tiles, as two sets. `first_count`
/// checks n, and says how many go in the first.
std::pair<Directions, Directions> read_directions(const RangedArchive& archive,
                                                  std::string_view name, size_t vertices,
                                                  FunctionRef<size_t(size_t)> first_count);

}  // namespace marrow
