#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace marrow::fly {

/// For drawing a long table: columns × `buckets` × {least, greatest} over equal runs of rows. A run
/// with nothing but NaN gives NaN. There must be no fewer rows than buckets.
std::vector<double> envelope(std::span<const double> table, size_t columns, size_t buckets);

}  // namespace marrow::fly
