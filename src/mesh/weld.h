#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.h"

namespace marrow {

/// Items grouped by exact equality. Groups are numbered as they first appear.
struct Welding {
  std::vector<uint32_t> group_of;  // for each item
  std::vector<uint32_t> firsts;    // for each group, its first item
};

/// `write_key(item, key)` fills all `key_words` words with what must agree.
Welding weld(size_t count, size_t key_words,
             FunctionRef<void(size_t, std::span<uint32_t>)> write_key);

/// A float as a key word. Adding zero makes -0 and +0 the same.
inline uint32_t weld_word(float value) { return std::bit_cast<uint32_t>(value + 0.0F); }

}  // namespace marrow
