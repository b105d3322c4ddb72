#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/limits.h"
#include "formats/bvh_sections.h"

namespace marrow::bvh {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr std::array<double, 9> kPowersOfTen{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
// A sign, seven digits, a point, eight digits and the character after them.
constexpr std::ptrdiff_t kLookAhead = 18;

struct Digits {
  uint32_t value;
  int count;
};

/// Up to eight digits at once, with no branch on how many there are.
Digits read_digits(const char* text) {
  uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  bytes ^= '0' * kEachByte;
  const uint64_t not_digits = ((bytes + 0x76 * kEachByte) | bytes) & (0x80 * kEachByte);
  const int count = std::countr_zero(not_digits) / 8;
  // In two steps, because a shift by all 64 bits is undefined.
  bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffff;
  return {static_cast<uint32_t>(bytes * 10000 + (bytes >> 32)), count};
}

bool ends_word(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// The end of a short decimal such as -12.345678, or null. Its digits and its power of ten are both
/// exact doubles, so their quotient is correctly rounded, as a general parser's result is.
const char* read_short_decimal(const char* at, double& value) {
  const int negative = *at == '-';
  at += negative;
  const Digits whole = read_digits(at);
  if (whole.count == 8) return nullptr;
  at += whole.count;
  Digits fraction{0, 0};
  if (*at == '.') {
    fraction = read_digits(at + 1);
    at += 1 + fraction.count;
  }
  if (!ends_word(*at) || whole.count + fraction.count == 0) return nullptr;
  const double scale = kPowersOfTen[fraction.count];
  value = (whole.value * scale + fraction.value) / scale * (1 - 2 * negative);
  return at;
}

const char* read_any_number(const char* at, const char* end, double& value) {
  const char* after = read_number_prefix({at, end}, '.', value);
  const bool sound = after != nullptr && (after == end || ends_word(*after));
  return sound && std::abs(value) <= limits::kMagnitude ? after : nullptr;
}

}  // namespace

bool read_plain_row(TextScanner& scanner, std::span<double> row) {
  const std::string_view text = scanner.rest();
  const char* at = text.data();
  const char* const end = at + text.size();
  for (double& value : row) {
    while (at < end && (*at == ' ' || *at == '\t')) ++at;
    const char* after = end - at >= kLookAhead ? read_short_decimal(at, value) : nullptr;
    at = after != nullptr ? after : read_any_number(at, end, value);
    if (at == nullptr) return false;
  }
  TextScanner after = scanner;
  after.move_to(at);
  after.skip_spaces();
  if (!after.at_line_end()) return false;
  scanner = after;
  return true;
}

}  // namespace marrow::bvh
