#include "formats/bvh_names.h"

#include <array>
#include <set>
#include <string_view>

namespace marrow {
namespace {

// Braces end a name, and three.js reads the others as parts of a track's path.
constexpr std::string_view kReserved = "{}[]/:";
// CozyClay's importer finds its joints by this, colon and all.
constexpr std::string_view kMixamoPrefix = "mixamorig:";

/// What JavaScript or Python splits words on, beyond ASCII.
constexpr std::array<std::string_view, 20> kWideSpaces{
    "\u0085", "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
    "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200A",
    "\u2028", "\u2029", "\u202F", "\u205F", "\u3000", "\uFEFF"};

/// The bytes at the start of `text` that cannot stand in a name.
size_t unwritable_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first <= ' ' || kReserved.find(text[0]) != std::string_view::npos) return 1;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string one_word(std::string_view name) {
  std::string word(name.starts_with(kMixamoPrefix) ? kMixamoPrefix : "");
  for (name.remove_prefix(word.size()); !name.empty();) {
    const size_t length = unwritable_length(name);
    word += length > 0 ? '_' : name[0];
    name.remove_prefix(length > 0 ? length : 1);
  }
  return word.empty() ? "_" : word;
}

}  // namespace

std::vector<std::string> portable_names(std::span<const std::string> names) {
  std::vector<std::string> words(names.size());
  std::set<std::string> taken{"ENDSITE"};  // three.js's name for every End Site
  // Names that need no change come first, so that none of them gives way to a changed one.
  for (size_t j = 0; j < names.size(); ++j) {
    if (one_word(names[j]) == names[j] && taken.insert(names[j]).second) words[j] = names[j];
  }
  for (size_t j = 0; j < names.size(); ++j) {
    if (!words[j].empty()) continue;
    const std::string word = words[j] = one_word(names[j]);
    for (int copy = 2; !taken.insert(words[j]).second; ++copy) {
      words[j] = word + '_' + std::to_string(copy);
    }
  }
  return words;
}

}  // namespace marrow
