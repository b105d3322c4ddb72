#include "formats/number_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>

namespace marrow {

namespace {

using DoubleFormat = fast_float::binary_format<double>;

/// fast_float's own rounding needs a table of 10 kB that does not compress, a thirtieth of the size
/// budget. With 113 bits in between, up to 19 digits round alike.
double scaled(uint64_t mantissa, int64_t exponent) {
  constexpr int64_t kExact = DoubleFormat::max_exponent_fast_path();
  constexpr int64_t kPastEveryDouble = 400;
  int64_t left = std::min(std::abs(exponent), kPastEveryDouble);
  const double first = DoubleFormat::exact_power_of_ten(std::min(left, kExact));
  if (left <= kExact && mantissa <= DoubleFormat::max_mantissa_fast_path()) {
    const auto exact = static_cast<double>(mantissa);
    return exponent < 0 ? exact / first : exact * first;
  }
  __float128 power = first;
  while ((left -= kExact) > 0) power *= DoubleFormat::exact_power_of_ten(std::min(left, kExact));
  return static_cast<double>(exponent < 0 ? mantissa / power : mantissa * power);
}

}  // namespace

const char* read_number_prefix(std::string_view text, char decimal_mark, double& value) {
  if (text.empty()) return nullptr;
  constexpr auto kFormat =
      fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus;
  const char* end = text.data() + text.size();
  const char* begin = end - text.size();
  const auto number = fast_float::parse_number_string<false>(
      begin, end, fast_float::parse_options(kFormat, decimal_mark));
  if (!number.valid) {
    const auto [after, error] = fast_float::detail::parse_infnan(begin, end, value, kFormat);
    return error == std::errc() ? after : nullptr;
  }
  // Out of range is no failure: the value is then zero or infinite.
  value = scaled(number.mantissa, number.exponent) * (number.negative ? -1 : 1);
  return number.lastmatch;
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
