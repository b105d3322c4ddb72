#include "humanoid/names.h"

#include <algorithm>
#include <map>

namespace marrow {
namespace {

using Words = std::vector<std::string>;

constexpr std::array<std::array<std::string_view, 3>, 2> kPlainWords{
    {{"upperarm uparm armup humerus shldr bicep 上腕",
      "forearm lowerarm lowarm loarm armlow elbow radius ひじ 肘 前腕", "hand wrist 手首"},
     {"thigh femur upleg upperleg legup 太もも 大腿",
      "knee shin calf tibia lowerleg lowleg loleg leglow ひざ 膝", "foot ankle 足首"}}};

struct VagueWord {
  std::string_view words;
  LimbKind kind;
  std::array<double, 3> worth;
};
constexpr std::array<VagueWord, 4> kVagueWords{{{"arm 腕", kArm, {1.5, 1, 0}},
                                                {"shoulder", kArm, {1, 0, 0}},
                                                {"leg 足", kLeg, {1.25, 1.25, 0}},
                                                {"hip", kLeg, {1, 0, 0}}}};

constexpr std::string_view kOtherParts =
    "thumb index middle ring pink little finger palm carpal toe heel hair skirt cloth cape sleeve "
    "armor armour armature wing tail weapon slot 指 先 髪";
constexpr std::string_view kHelperWords = "twist roll 捩";
// These are matched as whole words, since they are short.
constexpr std::array<std::string_view, 3> kTipWords{"end", "nub", "tip"};
constexpr std::array<std::string_view, 11> kControlWords{
    "ik", "fk", "mch", "org", "ctrl", "control", "pole", "target", "tweak", "effector", "ＩＫ"};
// In fewer joints than this, a word that most share may still be a part's.
constexpr size_t kFewestForSharedWords = 8;

uint64_t bit_of(char c) { return uint64_t{1} << (c & 63); }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }

/// Split at all but letters, and where the case changes as in "LHipJoint".
Words words_of(std::string_view name) {
  name.remove_prefix(name.rfind(':') + 1);
  Words words;
  bool is_open = false;
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (!is_capital(c) && !is_small(c) && (c & 0x80) == 0) {
      is_open = false;
      continue;
    }
    const bool starts =
        is_capital(c) && is_open &&
        (!is_capital(name[i - 1]) || (i + 1 < name.size() && is_small(name[i + 1])));
    if (!is_open || starts) words.emplace_back();
    words.back() += is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
    is_open = true;
  }
  return words;
}

JointName read_name(const Words& words) {
  JointName name;
  for (const std::string& word : words) {
    name.text += word;
    name.is_helper |= std::ranges::count(kTipWords, word) > 0;
    name.is_control |= std::ranges::count(kControlWords, word) > 0;
  }
  for (const char c : name.text) name.letters |= bit_of(c);
  name.is_helper |= name.has(kHelperWords);
  name.is_other_part = name.has(kOtherParts);
  if (name.is_other_part) return name;
  for (const LimbKind kind : {kArm, kLeg}) {
    for (const LimbJoint joint : {kUpper, kLower, kEnd}) {
      if (!name.has(kPlainWords[kind][joint])) continue;
      name.limb[kind][joint] = kPlainName;
      return name;
    }
  }
  const auto vague = std::ranges::find_if(
      kVagueWords, [&](const VagueWord& each) { return name.has(each.words); });
  if (vague != kVagueWords.end()) name.limb[vague->kind] = vague->worth;
  return name;
}

}  // namespace

bool JointName::has(std::string_view words) const {
  uint64_t needed = 0;
  for (size_t start = 0, i = 0; i <= words.size(); ++i) {
    if (i < words.size() && words[i] != ' ') {
      needed |= bit_of(words[i]);
      continue;
    }
    if ((needed & ~letters) == 0 && text.find(words.substr(start, i - start)) != std::string::npos)
      return true;
    start = i + 1;
    needed = 0;
  }
  return false;
}

std::vector<JointName> read_names(std::span<const std::string> names) {
  std::vector<Words> all;
  std::map<std::string, size_t> firsts;
  for (const std::string& name : names) {
    if (!all.emplace_back(words_of(name)).empty()) ++firsts[all.back()[0]];
  }
  std::vector<JointName> result;
  for (Words& words : all) {
    // Such as the character's own name, which could be "Shinji". Each side has at most half.
    const bool is_shared = words.size() > 1 && names.size() >= kFewestForSharedWords &&
                           firsts[words[0]] * 5 > names.size() * 3;
    if (is_shared) words.erase(words.begin());
    result.push_back(read_name(words));
  }
  return result;
}

int side_by_names(const JointName& first, const JointName& second) {
  const auto [a, b] = std::ranges::mismatch(first.text, second.text);
  if (a != first.text.end() && b != second.text.end()) {
    if (*a == 'l' && *b == 'r') return 1;
    if (*a == 'r' && *b == 'l') return -1;
  }
  return (first.has("左") && second.has("右")) - (first.has("右") && second.has("左"));
}

}  // namespace marrow
