#include "ik/landmarks/point_names.h"

#include <algorithm>

#include "base/error.h"

namespace marrow::ik {
namespace {

// Each entry's words have a space on either side.
constexpr std::array<std::string_view, mark::kMiddleCount> kMiddleWords{
    " pelvis hips hip midhip root ", " spine1 ",       " spine2 ", " spine3 ", " neck thorax ", " ",
    " head headtop crown ",          " nose necknose "};
constexpr std::array<std::string_view, mark::kFirstFinger> kSidedWords{
    " eye ",
    " ear ",
    " collar clavicle ",
    " shoulder shldr sjc ",
    " elbow forearm lowerarm ejc ",
    " wrist wjc ",
    " hand ",
    " handwrist handroot ",
    " hip upleg upperleg thigh hjc ",
    " knee leg lowerleg shin calf kjc ",
    " ankle ajc ",
    " heel ",
    " foot toe toes toebase ball ",
    " bigtoe footindex ",
    " smalltoe "};
constexpr std::array<std::string_view, kFingers> kFingerWords{"thumb", "index", "middle", "ring",
                                                              "pinky"};
constexpr std::array<std::string_view, mark::kFingerPoints> kFingerPointWords{"  1 mcp ", " 2 pip ",
                                                                              " 3 dip ", " 4 tip "};
constexpr std::array<std::string_view, mark::kFingerPoints> kThumbPointWords{" 1 cmc ", " 2 mcp ",
                                                                             " 3 ip ", " 4 tip "};

struct SidedName {
  size_t side = 0;
  std::string part;  // empty for a name with no side
};

int32_t entry_with(std::span<const std::string_view> entries, std::string_view word) {
  const std::string spaced = join({" ", word, " "});
  const auto found = std::ranges::find_if(
      entries, [&](std::string_view words) { return words.find(spaced) != std::string::npos; });
  return found == entries.end() ? mark::kNone : static_cast<int32_t>(found - entries.begin());
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool is_upper_arm(std::string_view part) { return part == "arm" || part == "upperarm"; }

int32_t sided_named(std::string_view part) {
  if (is_upper_arm(part)) return mark::kShoulder;
  if (const int32_t found = entry_with(kSidedWords, part); found != mark::kNone) return found;
  take_prefix(part, "hand");
  for (size_t finger = 0; finger < kFingers; ++finger) {
    if (!take_prefix(part, kFingerWords[finger])) continue;
    take_prefix(part, "finger");
    const int32_t point = entry_with(finger == 0 ? kThumbPointWords : kFingerPointWords, part);
    return point == mark::kNone ? point : mark::finger(finger, point);
  }
  return mark::kNone;
}

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const char c : name.substr(name.rfind(':') + 1)) {
    const char small = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if ((small >= 'a' && small <= 'z') || (small >= '0' && small <= '9')) letters += small;
  }
  return letters;
}

SidedName split_side(const std::string& letters) {
  constexpr std::array<std::string_view, 4> kSides{"left", "right", "l", "r"};
  for (size_t i = 0; i < kSides.size(); ++i) {
    const size_t length = kSides[i].size();
    std::string part;
    if (letters.starts_with(kSides[i])) part = letters.substr(length);
    if (sided_named(part) == mark::kNone && letters.ends_with(kSides[i]))
      part = letters.substr(0, letters.size() - length);
    if (sided_named(part) != mark::kNone) return {i % 2, part};
  }
  return {};
}

}  // namespace

std::vector<int32_t> landmarks_named(std::span<const std::string> names) {
  std::vector<SidedName> sided;
  sided.reserve(names.size());
  for (const std::string& name : names) sided.push_back(split_side(letters_of(name)));
  const auto has = [&](int32_t part) {
    return std::ranges::any_of(
        sided, [&](const SidedName& name) { return sided_named(name.part) == part; });
  };
  // A rig calls a joint after the bone that starts there.
  const bool has_arms = std::ranges::any_of(sided, is_upper_arm, &SidedName::part);
  const bool has_wrists = has(mark::kWrist);
  const bool has_ankles = has(mark::kAnkle);
  std::vector<int32_t> landmarks;
  landmarks.reserve(names.size());
  std::array<bool, mark::kCount> is_taken{};
  for (size_t i = 0; i < names.size(); ++i) {
    const auto& [side, part] = sided[i];
    const int32_t own = part == "shoulder" && has_arms  ? mark::kCollar
                        : part == "hand" && !has_wrists ? mark::kWrist
                        : part == "foot" && !has_ankles ? mark::kAnkle
                                                        : sided_named(part);
    const int32_t found =
        part.empty() ? entry_with(kMiddleWords, letters_of(names[i])) : mark::on(side, own);
    const bool is_new = found != mark::kNone && !std::exchange(is_taken[found], true);
    landmarks.push_back(is_new ? found : mark::kNone);
  }
  // With SMPL's trunk, "head" is its joint.
  if (is_taken[mark::kUpperSpine])
    std::ranges::replace(landmarks, int32_t{mark::kCrown}, int32_t{mark::kHead});
  return landmarks;
}

}  // namespace marrow::ik
