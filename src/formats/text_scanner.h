#pragma once

#include <string_view>

namespace marrow {

bool equals_ignoring_case(std::string_view text, std::string_view lower_case);

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Splits UTF-8 text into words and lines. A line ends with LF, CRLF or CR.
class TextScanner {
 public:
  explicit TextScanner(std::string_view text) : text_(text) {}

  /// The next word, on any line; empty at the end. Each brace is a word of its own.
  std::string_view word();
  [[nodiscard]] std::string_view peek() const { return TextScanner(*this).word(); }

  /// The next word of this line; empty at its end.
  std::string_view word_on_line();

  /// What is left of this line, trimmed. The scanner stops before the line's end.
  std::string_view rest_of_line();

  /// Moves to the next word, and says whether there is one.
  bool skip_blank();
  void skip_spaces();
  [[nodiscard]] bool at_line_end() const;

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  /// `position` points into the text.
  void move_to(const char* position) { at_ = static_cast<size_t>(position - text_.data()); }

  /// The 1-based line of the scanner. It counts from the start, so is for messages only.
  [[nodiscard]] size_t line() const;

 private:
  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace marrow
