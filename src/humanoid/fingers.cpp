#include "humanoid/fingers.h"

#include <algorithm>

namespace marrow {
namespace {

using Digit = std::vector<int32_t>;  // nodes from the hand outward, tip included

constexpr std::array<std::string_view, kFingers> kFingerWords{
    "thumb 親指", "index 人指", "mid 中指", "ring 薬指", "pink little small 小指"};
// Along a finger from the wrist, the knuckle is past this share; a bone in the palm is not.
constexpr double kMinKnuckleShare = 0.28;
constexpr size_t kMaxDigits = 12;

/// The unbranched chains that end the tree below `top`.
std::vector<Digit> digits_below(const Figure& figure, int32_t top) {
  std::vector<Digit> digits;
  std::vector<int32_t> pending = figure.children(top);
  while (!pending.empty() && digits.size() < kMaxDigits) {
    Digit digit{pending.back()};
    pending.pop_back();
    std::vector<int32_t> next;
    while (true) {
      next = figure.children(digit.back());
      // three.js gives a bone that two meshes share a twin, which hangs from it in the same place.
      std::erase_if(next, [&](int32_t child) {
        return figure.is_joint(child) &&
               figure.reach(child) + figure.distance(digit.back(), child) == 0;
      });
      if (next.size() != 1) break;
      digit.push_back(next[0]);
    }
    for (const int32_t child : next) pending.push_back(child);
    if (next.empty() && digit.size() > 1) digits.push_back(std::move(digit));
  }
  return digits;
}

/// The thumb is the one whose tip is nearest the wrist by way of its knuckle; the rest follow in
/// order of their distance from it.
void order_by_place(const Figure& figure, int32_t hand, std::vector<Digit>& digits) {
  const auto knuckle = [](const Digit& digit) {
    return digit[digit.size() - std::min<size_t>(digit.size(), 4)];
  };
  for (size_t i = 0; i + 1 < digits.size(); ++i) {
    const int32_t from = i == 0 ? hand : digits[0][digits[0].size() - 2];
    size_t nearest = i;
    for (size_t k = i + 1; k < digits.size(); ++k) {
      if (figure.distance(from, knuckle(digits[k])) <
          figure.distance(from, knuckle(digits[nearest])))
        nearest = k;
    }
    std::swap(digits[i], digits[nearest]);
  }
}

void assign(const Figure& figure, const Digit& digit, size_t finger, BodySide& side) {
  const double whole = figure.distance(side.hand, digit[0]) + figure.reach(digit[0]);
  size_t slot = 0;
  for (size_t i = 0; i < digit.size() && slot < kFingerJoints && figure.is_joint(digit[i]); ++i) {
    const double from_wrist = figure.distance(side.hand, digit[i]);
    // Bones that fan out from one point only join the fingers to the hand.
    const auto is_twin = [&](int32_t other) {
      return other != digit[i] && figure.distance(other, digit[i]) < 0.01 * whole;
    };
    const bool in_palm = from_wrist < (finger == 0 ? 0.01 : kMinKnuckleShare) * whole ||
                         (digit.size() - i > kFingerJoints + 1 &&
                          std::ranges::any_of(figure.children(figure.parent(digit[i])), is_twin));
    const bool has_length =
        i + 1 == digit.size() || figure.distance(digit[i], digit[i + 1]) > 0.01 * whole;
    if (has_length && (slot > 0 || !in_palm))
      side.fingers[finger * kFingerJoints + slot++] = digit[i];
  }
}

}  // namespace

void find_fingers(const Figure& figure, BodySide& side) {
  std::vector<Digit> digits = digits_below(figure, side.hand);
  bool any_named = false;
  for (const Digit& digit : digits) {
    const int32_t last_bone = digit[digit.size() - 2];
    for (size_t finger = 0; finger < kFingers; ++finger) {
      if (!figure.name(last_bone).has(kFingerWords[finger])) continue;
      if (side.fingers[finger * kFingerJoints] == kNoJoint) assign(figure, digit, finger, side);
      any_named = true;
      break;
    }
  }
  if (any_named || digits.size() != kFingers) return;
  order_by_place(figure, side.hand, digits);
  for (size_t finger = 0; finger < kFingers; ++finger) assign(figure, digits[finger], finger, side);
}

}  // namespace marrow
