#include "formats/fbx_parsers.h"
#include "formats/text_scanner.h"

namespace marrow::fbx {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// What a file that names no version is taken for.
constexpr int64_t kUsualVersion = 7400;

bool is_blank(char c) { return static_cast<uint8_t>(c) <= ' '; }

class TextParser {
 public:
  explicit TextParser(std::string_view text) : text_(text) {
    if (text.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  }

  File parse() {
    File file{.version = kUsualVersion, .is_text = true};
    while (skip_blank()) {
      const Record& record = read_record(file.root, 1);
      if (record.name != "FBXHeaderExtension") continue;
      // At once, since other versions have other syntax further on.
      const int64_t version = record["FBXVersion"].integer(0, kUsualVersion);
      check_version(version);
      file.version = static_cast<uint32_t>(version);
    }
    return file;
  }

 private:
  [[noreturn]] void refuse(Parts what) const {
    TextScanner scanner(text_);
    scanner.move_to(text_.data() + at_);
    malformed({"line ", scanner.line(), ": ", join(what),
               at_ == text_.size() ? " The file looks cut off." : ""});
  }

  /// Passes white space and comments, and says whether anything follows.
  bool skip_blank() {
    for (bool is_comment = false; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      is_comment = c == ';' || (is_comment && !is_line_end(c));
      if (!is_comment && !is_blank(c)) return true;
    }
    return false;
  }

  bool accept(char wanted) {
    if (!skip_blank() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  std::string_view word() {
    const auto ends_word = [](char c) {
      return is_blank(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
    };
    const size_t start = at_;
    while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  std::string_view up_to(char last, const char* what) {
    const size_t start = at_;
    at_ = std::min(text_.find(last, start), text_.size());
    if (at_ == text_.size()) refuse({what, " is not closed."});
    return text_.substr(start, at_++ - start);
  }

  // NOLINTNEXTLINE(misc-no-recursion): the tally bounds the depth.
  const Record& read_record(Record& parent, size_t depth) {
    const std::string_view name = word();
    if (name.empty() || !accept(':')) {
      refuse({"a record's name and a colon should stand here, not ",
              quote(name.empty() ? text_.substr(at_, 1) : name), "."});
    }
    tally_.add_record(depth);
    Record& record = parent.children.emplace_back(name);
    accept(',');  // embedded content begins with one
    for (std::optional<Value> value; (value = read_value());) {
      tally_.add_value(record.values.emplace_back(*value));
      if (!accept(',')) break;
    }
    if (!accept('{')) return record;
    while (!accept('}')) {
      if (at_ == text_.size()) refuse({quote(name), " is not closed."});
      read_record(record, depth + 1);
    }
    return record;
  }

  /// Nothing where a brace or the next record stands.
  std::optional<Value> read_value() {
    if (accept('"')) return Value{.kind = Value::kString, .data = up_to('"', "a string")};
    if (accept('*')) return read_array();
    const size_t start = at_;
    const std::string_view text = word();
    if (text.empty() || accept(':')) {
      at_ = start;
      return std::nullopt;
    }
    return number_value(text).value_or(Value{.kind = Value::kString, .data = text});
  }

  /// `*3 { a: 1,2,3 }`
  Value read_array() {
    const std::optional<Value> count = number_value(word());
    if (!count || count->kind != Value::kInteger || !accept('{'))
      refuse({"an array needs its length and a brace."});
    if (accept('a') && !accept(':')) refuse({"an array's numbers should follow \"a:\"."});
    const std::string_view numbers = up_to('}', "an array");
    if (static_cast<uint64_t>(count->integer) > numbers.size()) {
      refuse({"an array claims ", count->integer, " numbers, which its ", numbers.size(),
              " characters cannot hold."});
    }
    return {
        .kind = Value::kTextArray, .count = static_cast<uint32_t>(count->integer), .data = numbers};
  }

  std::string_view text_;
  size_t at_ = 0;
  Tally tally_;
};

}  // namespace

File parse_text(std::string_view text) { return TextParser(text).parse(); }

}  // namespace marrow::fbx
