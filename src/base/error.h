#pragma once

#include <concepts>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace marrow {

/// A failure that the caller can act on. `code` is stable; the message names the place and the
/// mend.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] const char* code() const { return code_; }

 private:
  const char* code_;
};

struct Warning {
  const char* code;
  std::string message;
};
using Warnings = std::vector<Warning>;

/// One part of a message. std::format and iostreams would cost a third of the size budget.
class Part {
 public:
  // Out of line, each part costs its call site a few bytes.
  [[gnu::noinline]] Part(const char* text);
  [[gnu::noinline]] Part(std::string_view text);
  [[gnu::noinline]] Part(const std::string& text);
  [[gnu::noinline]] Part(double number);
  template <std::integral Integer>
  [[gnu::noinline]] Part(Integer number) : Part(static_cast<double>(number)) {}

  void append_to(std::string& out) const;

 private:
  std::string_view text_;
  double number_ = 0;
  bool is_number_ = false;
};
using Parts = std::initializer_list<Part>;

std::string join(Parts parts);

/// Text from a file, fit for a message: quoted, shortened, with no control characters.
std::string quote(std::string_view text);

[[noreturn]] void fail(const char* code, Parts message);

/// Fails with `limit-exceeded` when `value` is above `limit`.
void check_limit(double value, double limit, std::string_view what);

}  // namespace marrow
