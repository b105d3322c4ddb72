#include "skeleton/skeleton.h"

#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {

void check_parents(std::span<const int32_t> parents, const char* code) {
  if (parents.empty()) fail(code, {"the skeleton has no joints."});
  check_limit(parents.size(), limits::kJoints, "the joint count");
  for (size_t j = 0; j < parents.size(); ++j) {
    if (parents[j] < kNoJoint || std::cmp_greater_equal(parents[j], j)) {
      fail(code,
           {"joint ", j, " has parent ", parents[j], ", which must be -1 or come before it."});
    }
  }
}

bool is_ancestor(std::span<const int32_t> parents, int32_t ancestor, int32_t joint) {
  while (joint > ancestor) {
    joint = parents[joint];
    if (joint == ancestor) return true;
  }
  return false;
}

std::vector<int32_t> with_ancestors(std::span<const int32_t> parents,
                                    std::span<const int32_t> joints) {
  std::vector<uint8_t> needed(parents.size());
  for (int32_t joint : joints) {
    for (; joint != kNoJoint && !needed[joint]; joint = parents[joint]) needed[joint] = 1;
  }
  std::vector<int32_t> ordered;
  for (int32_t j = 0; j < std::ssize(needed); ++j) {
    if (needed[j]) ordered.push_back(j);
  }
  return ordered;
}

}  // namespace marrow
