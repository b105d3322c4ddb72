#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/limits.h"
#include "base/simd.h"
#include "formats/bvh_sections.h"

namespace marrow::bvh {
namespace {

using simd::from_memory;

using Bytes16 = int8_t __attribute__((vector_size(16)));
using Unsigned16 = uint8_t __attribute__((vector_size(16)));
using Pairs = uint16_t __attribute__((vector_size(16)));
using Eights = uint64_t __attribute__((vector_size(16)));
using Bits16 = bool __attribute__((ext_vector_type(16)));

// Sixteen characters, and the eight digits after a point that is the last of them.
constexpr std::ptrdiff_t kLookAhead = 25;
// Bytes are signed, so those past ASCII end a word too. What follows them is then no number.
constexpr Bytes16 kSpace = Bytes16{} + ' ';
// The digits, shifted by this, are the ten greatest bytes.
constexpr Unsigned16 kDigitsToTop = Unsigned16{} + (127 - '9');
constexpr Bytes16 kBelowDigits = Bytes16{} + (127 - 10);
/// A window of eight keeps the values of that many digits, at its end or its start.
constexpr std::array<char, 24> kDigitMasks{0, 0, 0, 0, 0, 0, 0, 0, 15, 15, 15, 15, 15, 15, 15, 15};
constexpr Pairs kTens = Pairs{} + (1 + (10 << 8));
constexpr simd::I16x8 kHundreds{100, 1, 100, 1, 100, 1, 100, 1};
constexpr simd::I16x8 kTenThousands{10000, 1, 10000, 1};
constexpr std::array<double, 2> kSignedScales{1e8, -1e8};

Pairs load_halves(const char* text, const char* rest) {
  uint64_t first = 0;
  uint64_t second = 0;
  std::memcpy(&first, text, sizeof first);
  std::memcpy(&second, rest, sizeof second);
  return std::bit_cast<Pairs>(Eights{first, second});
}

uint32_t bits_of(Bytes16 lanes) {
  return std::bit_cast<uint16_t>(__builtin_convertvector(lanes, Bits16));
}

bool ends_word(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// The end of a short decimal such as -12.345678, or null. Its digits, filled out to eight
/// decimals, are an exact double, so the quotient is correctly rounded, as a general parser's
/// result is. The end does not wait for the value, so several numbers are in flight at once.
/// The eight bytes before it are read too: a row always follows a header.
const char* read_short_decimal(const char* at, double& value) {
  Bytes16 text;
  std::memcpy(&text, at, sizeof text);
  const int length = std::countr_zero(~bits_of(text > from_memory(kSpace)));
  const int negative = *at == '-';
  const auto shifted =
      std::bit_cast<Bytes16>(std::bit_cast<Unsigned16>(text) + from_memory(kDigitsToTop));
  const uint32_t others = ~(bits_of(shifted > from_memory(kBelowDigits)) | negative);
  const int point = std::countr_zero(others);
  const int has_point = at[point] == '.';
  const int whole = point - negative;
  const int decimals = length - point - has_point;
  const bool is_plain = std::countr_zero(others & (others - has_point)) == length;
  if (!is_plain || length == 16 || whole > 7 || decimals > 8 || whole + decimals == 0)
    return nullptr;

  const Pairs digits = load_halves(at + point - 8, at + point + 1) &
                       load_halves(&kDigitMasks[whole], &kDigitMasks[16 - decimals]);
  const auto pairs = std::bit_cast<simd::I16x8>(digits * from_memory(kTens) >> 8);
  const auto fours = std::bit_cast<simd::I16x8>(simd::dot_pairs(pairs, from_memory(kHundreds)));
  const simd::I32x4 eights = simd::dot_pairs(
      __builtin_shufflevector(fours, fours, 0, 2, 4, 6, 0, 2, 4, 6), from_memory(kTenThousands));
  value = (eights[0] * 1e8 + eights[1]) / kSignedScales[negative];
  return at + length;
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
