#include "ik/fly/envelope.h"

#include <cmath>

#include "ik/fly/tracks.h"

namespace marrow::fly {

std::vector<double> envelope(std::span<const double> table, size_t columns, size_t buckets) {
  std::vector<double> extremes(columns * buckets * 2, kUnknown);
  const size_t rows = columns == 0 ? 0 : table.size() / columns;
  for (size_t row = 0; row < rows; ++row) {
    const auto bucket = static_cast<size_t>(uint64_t{row} * buckets / rows);
    for (size_t column = 0; column < columns; ++column) {
      double* pair = &extremes[(column * buckets + bucket) * 2];
      pair[0] = std::fmin(pair[0], table[row * columns + column]);
      pair[1] = std::fmax(pair[1], table[row * columns + column]);
    }
  }
  return extremes;
}

}  // namespace marrow::fly
