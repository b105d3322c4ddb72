#include "formats/number_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>

namespace marrow {

const char* read_number_prefix(std::string_view text, char decimal_mark, double& value) {
  const fast_float::parse_options options(
      fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus,
      decimal_mark);
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(end - text.size(), end, value, options);
  // Out of range is no failure: the value is then zero or infinite.
  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

std::optional<double> parse_number(std::string_view word) {
  constexpr std::string_view kUnicodeMinus = "\u2212";
  const bool negated = word.starts_with(kUnicodeMinus);
  if (negated) word.remove_prefix(kUnicodeMinus.size());
  if (word.empty()) return std::nullopt;
  const size_t mark = std::min(word.find_first_of(".,"), word.size());
  // Microsoft's C runtime prints 1.#QNAN, -1.#IND and 1.#INF.
  if (mark > 0 && mark + 1 < word.size() && word[mark - 1] == '1' && word[mark + 1] == '#') {
    return std::numeric_limits<double>::quiet_NaN();
  }
  double value = 0;
  const char* end = read_number_prefix(word, mark < word.size() ? word[mark] : '.', value);
  if (end != word.data() + word.size()) return std::nullopt;
  return negated ? -value : value;
}

}  // namespace marrow
