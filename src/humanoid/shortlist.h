#pragma once

#include <algorithm>
#include <vector>

namespace marrow {

/// Adds a candidate to a list of at most `most`, best `rank()` first. Few of them may be variants
/// of one another, or the many ways through one leg would leave no room for an arm.
template <class Candidate>
void shortlist(std::vector<Candidate>& list, const Candidate& candidate, size_t most) {
  constexpr int kMostVariants = 4;
  const double rank = candidate.rank();
  list.insert(std::ranges::partition_point(
                  list, [&](const Candidate& other) { return other.rank() >= rank; }),
              candidate);
  int variants = 0;
  const auto spare = std::ranges::find_if(list, [&](const Candidate& other) {
    return other.is_variant_of(candidate) && ++variants > kMostVariants;
  });
  if (spare != list.end()) list.erase(spare);
  if (list.size() > most) list.pop_back();
}

}  // namespace marrow
