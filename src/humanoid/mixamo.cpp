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

Humanoid mixamo_humanoid(std::span<const std::string> names) {
  const auto find = [&](std::string_view bone) { return find_mixamo_bone(names, bone); };
  Humanoid roles{.hips = find("Hips"),
                 .spine = {find("Spine"), find("Spine1"), find("Spine2")},
                 .neck = {find("Neck")},
                 .head = find("Head")};
  std::erase(roles.spine, kNoJoint);
  std::erase(roles.neck, kNoJoint);
  for (size_t s = 0; s < 2; ++s) {
    const std::string side = s == 0 ? "Left" : "Right";
    roles.sides[s] = {find(side + "Shoulder"), find(side + "Arm"),    find(side + "ForeArm"),
                      find(side + "Hand"),     find(side + "UpLeg"),  find(side + "Leg"),
                      find(side + "Foot"),     find(side + "ToeBase")};
  }
  return roles;
}

}  // namespace marrow
