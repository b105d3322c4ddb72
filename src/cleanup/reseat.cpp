#include "cleanup/reseat.h"

namespace marrow {

double reseat_soles(LowerBody& body, std::span<const double> source_soles) {
  double largest = 0;
  for (size_t f = 0; f < body.frames(); ++f) {
    const double move = source_soles[f] - body.lowest_sole(f);
    body.raise(f, move);
    largest = std::max(largest, std::abs(move));
  }
  return largest;
}

}  // namespace marrow
