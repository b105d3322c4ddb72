#include "mesh/weld.h"

#include <string_view>

namespace marrow {

Welding weld(size_t count, size_t key_words,
             FunctionRef<void(size_t, std::span<uint32_t>)> write_key) {
  constexpr uint32_t kEmpty = UINT32_MAX;
  // Open addressing, with keys rebuilt on a hit: std::unordered_map would store every key.
  std::vector<uint32_t> table(std::bit_ceil(count * 2 + 1), kEmpty);
  const size_t mask = table.size() - 1;
  std::vector<uint32_t> key(key_words);
  std::vector<uint32_t> other(key_words);
  const std::string_view key_bytes(reinterpret_cast<const char*>(key.data()), key_words * 4);

  Welding welding{.group_of = std::vector<uint32_t>(count)};
  for (size_t item = 0; item < count; ++item) {
    write_key(item, key);
    size_t slot = std::hash<std::string_view>()(key_bytes) & mask;
    for (; table[slot] != kEmpty; slot = (slot + 1) & mask) {
      write_key(welding.firsts[table[slot]], other);
      if (key == other) break;
    }
    if (table[slot] == kEmpty) {
      table[slot] = static_cast<uint32_t>(welding.firsts.size());
      welding.firsts.push_back(static_cast<uint32_t>(item));
    }
    welding.group_of[item] = table[slot];
  }
  return welding;
}

}  // namespace marrow
