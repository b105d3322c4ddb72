#include "base/error.h"

#include <array>
#include <cstdio>

namespace marrow {

Part::Part(const char* text) : text_(text) {}
Part::Part(std::string_view text) : text_(text) {}
Part::Part(const std::string& text) : text_(text) {}
Part::Part(double number) : number_(number), is_number_(true) {}

void Part::append_to(std::string& out) const {
  if (!is_number_) {
    out += text_;
    return;
  }
  std::array<char, 32> digits{};
  const int length = std::snprintf(digits.data(), digits.size(), "%.10g", number_);
  out.append(digits.data(), length);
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
