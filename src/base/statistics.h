#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace marrow {

/// The value that sorting would put at `fraction` of the count, rounded down; 0 for no values.
inline double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return 0;
  const auto rank = static_cast<size_t>(static_cast<double>(values.size()) * fraction);
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(std::min(rank, values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

/// The upper middle value, so always one that occurred.
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// Where speed matters little: it is a tenth of the code of std::sort.
template <class Values>
void heap_sort(Values& values) {
  std::ranges::partial_sort(values, values.end());
}

/// The index of the first value whose size is not within `bound`, as NaN's never is; else the
/// count.
template <class Values>
size_t first_beyond(const Values& values, double bound) {
  size_t i = 0;
  while (i < values.size() && std::abs(values[i]) <= bound) ++i;
  return i;
}

}  // namespace marrow
