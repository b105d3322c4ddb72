#include "base/error.h"

#include <cmath>
#include <cstdint>

namespace marrow {
namespace {

/// To ten significant digits. printf would add 3 kB to every app's download.
std::string decimal_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (number < 0) return "-" + decimal_text(-number);
  if (std::isinf(number)) return "infinite";
  int exponent = 0;
  for (; number >= 1e15; number /= 10) ++exponent;
  double scale = 1;
  size_t decimals = 0;
  for (; number > 0 && number * scale < 1e9 && decimals < 22; scale *= 10) ++decimals;
  std::string text = std::to_string(static_cast<uint64_t>(std::round(number * scale)));
  if (exponent > 0) return text + "e" + std::to_string(static_cast<uint64_t>(exponent));
  if (text.size() <= decimals) text.insert(0, decimals + 1 - text.size(), '0');
  text.insert(text.size() - decimals, 1, '.');
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace

Part::Part(const char* text) : text_(text) {}
Part::Part(std::string_view text) : text_(text) {}
Part::Part(const std::string& text) : text_(text) {}
Part::Part(double number) : number_(number), is_number_(true) {}

void Part::append_to(std::string& out) const {
  if (!is_number_) {
    out += text_;
    return;
  }
  out += decimal_text(number_);
}

std::string join(Parts parts) {
  std::string out;
  for (const Part& part : parts) part.append_to(out);
  return out;
}

std::string quote(std::string_view text) {
  constexpr size_t kMaxShownBytes = 60;
  std::string out = "\"";
  for (const char c : text.substr(0, kMaxShownBytes)) {
    const auto byte = static_cast<unsigned char>(c);
    out += byte < ' ' || byte == 0x7f ? '?' : c;
  }
  return out + (text.size() > kMaxShownBytes ? "...\"" : "\"");
}

void fail(const char* code, Parts message) { throw Error(code, join(message)); }

void check_limit(double value, double limit, std::string_view what) {
  if (value > limit) fail("limit-exceeded", {what, " is ", value, "; the limit is ", limit, "."});
}

}  // namespace marrow
