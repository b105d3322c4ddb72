#include "humanoid/mixamo.h"

namespace marrow {
namespace {

/// The letter in lower case, the digit, or zero for anything else.
char significant(char c) {
  if (c >= 'A' && c <= 'Z') return static_cast<char>(c - 'A' + 'a');
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : '\0';
}

bool ends_with_bone(std::string_view name, std::string_view bone) {
  for (; !bone.empty() && !name.empty(); name.remove_suffix(1)) {
    const char c = significant(name.back());
    if (c == '\0') continue;
    if (c != significant(bone.back())) return false;
    bone.remove_suffix(1);
  }
  return bone.empty();
}

}  // namespace

int32_t find_mixamo_bone(std::span<const std::string> names, std::string_view bone) {
  for (int32_t i = 0; i < std::ssize(names); ++i) {
    if (ends_with_bone(names[i], bone)) return i;
  }
  return kNoJoint;
}

}  // namespace marrow
