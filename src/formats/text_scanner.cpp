#include "formats/text_scanner.h"

#include <algorithm>
#include <array>

namespace marrow {
namespace {

bool is_brace(char c) { return c == '{' || c == '}'; }

/// The bytes in the space that `text` starts with, or 0. Control characters count, because
/// exporters leave NULs and DOS end marks; so do the spaces that text picks up on a web page.
size_t space_length(std::string_view text) {
  constexpr std::array<std::string_view, 5> kWideSpaces{"\u00a0", "\ufeff", "\u200b", "\u202f",
                                                        "\u3000"};
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return first <= ' ' && !is_line_end(text.front()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

bool equals_ignoring_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, [](char c, char lower) {
    return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower;
  });
}

void TextScanner::skip_spaces() {
  while (at_ < text_.size()) {
    const size_t length = text_[at_] == ' ' || text_[at_] == '\t' ? 1 : space_length(rest());
    if (length == 0) return;
    at_ += length;
  }
}

bool TextScanner::at_line_end() const { return at_ == text_.size() || is_line_end(text_[at_]); }

bool TextScanner::skip_blank() {
  for (skip_spaces(); at_ < text_.size() && is_line_end(text_[at_]); skip_spaces()) ++at_;
  return at_ < text_.size();
}

std::string_view TextScanner::word_on_line() {
  skip_spaces();
  const size_t start = at_;
  if (!at_line_end() && is_brace(text_[at_])) return text_.substr(at_++, 1);
  while (at_ < text_.size() && static_cast<unsigned char>(text_[at_] - '!') < '{' - '!') ++at_;
  while (!at_line_end() && !is_brace(text_[at_]) && space_length(rest()) == 0) ++at_;
  return text_.substr(start, at_ - start);
}

std::string_view TextScanner::word() {
  skip_blank();
  return word_on_line();
}

std::string_view TextScanner::rest_of_line() {
  skip_spaces();
  const size_t start = at_;
  size_t end = at_;
  while (!word_on_line().empty()) end = at_;
  return text_.substr(start, end - start);
}

size_t TextScanner::line() const {
  size_t line = 1;
  for (size_t i = 0; i < at_; ++i) {
    const bool lone_return = text_[i] == '\r' && (i + 1 == text_.size() || text_[i + 1] != '\n');
    if (text_[i] == '\n' || lone_return) ++line;
  }
  return line;
}

}  // namespace marrow
