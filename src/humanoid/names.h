#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace marrow {

enum LimbKind : uint8_t { kArm, kLeg };
/// Shoulder, elbow and wrist; or hip, knee and ankle.
enum LimbJoint : uint8_t { kUpper, kLower, kEnd };

/// What a name that can mean nothing else is worth. A word that rigs use for either of two joints,
/// as "leg" and "shoulder", is worth less.
constexpr double kPlainName = 3;

/// A joint's name as evidence of its role.
struct JointName {
  /// In lower case, without separators, a namespace, or words that most of the skeleton shares.
  std::string text;
  uint64_t letters = 0;  // a set of its bytes, which rules out most words at once
  /// By LimbKind and LimbJoint: from zero to kPlainName.
  std::array<std::array<double, 3>, 2> limb{};
  /// A finger, hair or the like, which is no limb's joint however it lies.
  bool is_other_part = false;
  /// A twist bone or a tip, which lies within a limb.
  bool is_helper = false;
  /// An animator's handle or a mechanism's copy of a bone.
  bool is_control = false;

  /// Whether it holds any of the space-separated words.
  [[nodiscard]] bool has(std::string_view words) const;
};

std::vector<JointName> read_names(std::span<const std::string> names);

/// 1 if the names say that `first` is the left one, -1 for the right, 0 if they do not say.
int side_by_names(const JointName& first, const JointName& second);

}  // namespace marrow
