#include "formats/fbx.h"

#include <charconv>

#include "base/limits.h"
#include "formats/fbx_parsers.h"
#include "formats/number_text.h"

namespace marrow::fbx {
namespace {

constexpr int64_t kFirstVersion = 7000;
constexpr int64_t kFirstUnknownVersion = 8000;

template <class T>
T scalar_of(const Value& value) {
  return value.kind == Value::kInteger ? converted<T>(value.integer) : converted<T>(value.real);
}

template <class T>
std::vector<T> text_array(const Value& array, std::string_view name) {
  const auto separates = [](char c) { return c == ',' || (c >= 0 && c <= ' '); };
  std::vector<T> out;
  out.reserve(array.count);
  const char* end = array.data.data() + array.data.size();
  for (const char* at = array.data.data(); (at = std::find_if_not(at, end, separates)) != end;) {
    if (*at == ';') {
      at = std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
      continue;
    }
    const std::string_view word(at, std::find_if(at, end, separates));
    const std::optional<Value> value = number_value(word);
    if (!value) malformed({"the array ", quote(name), " has ", quote(word), " for a number."});
    out.push_back(scalar_of<T>(*value));
    at += word.size();
  }
  if (out.size() != array.count) {
    malformed({"the array ", quote(name), " has ", out.size(), " numbers where it claims ",
               array.count, "."});
  }
  return out;
}

}  // namespace

void malformed(Parts what) { fail("fbx-malformed", {"this FBX is damaged: ", join(what)}); }

void check_version(int64_t version) {
  if (version >= kFirstVersion && version < kFirstUnknownVersion) return;
  fail("fbx-version", {"this FBX is of version ", version,
                       ", and only version 7 (2011 and later) is read. Export it again, or "
                       "convert it with Autodesk's FBX Converter."});
}

size_t element_bytes(char letter) {
  if (letter == 'd' || letter == 'l') return 8;
  if (letter == 'f' || letter == 'i') return 4;
  return letter == 'b' || letter == 'c' ? 1 : 0;
}

std::optional<Value> number_value(std::string_view word) {
  Value value{Value::kInteger};
  const char* end = word.data() + word.size();
  const auto whole = std::from_chars(end - word.size(), end, value.integer);
  if (whole.ptr == end && whole.ec == std::errc()) return value;
  const std::optional<double> real = parse_number(word);
  if (!real) return std::nullopt;
  return Value{.kind = Value::kReal, .real = *real};
}

void Tally::add_record(size_t depth) {
  check_limit(depth, limits::kFbxNesting, "the nesting of its records");
  add_value({});
}

void Tally::add_value(const Value& value) {
  array_bytes_ +=
      static_cast<double>(value.count) * std::max<size_t>(element_bytes(value.element), 4);
  check_limit(array_bytes_, limits::kInflatedBytes, "the inflated size of its arrays");
  check_limit(++items_, limits::kFbxItems, "the number of its records and values");
}

const Record& Record::operator[](std::string_view child) const {
  static const Record absent;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found == children.end() ? absent : *found;
}

double Record::number(size_t index, double fallback) const {
  const bool is_number = index < values.size() && values[index].kind <= Value::kReal;
  return is_number ? scalar_of<double>(values[index]) : fallback;
}

int64_t Record::integer(size_t index, int64_t fallback) const {
  const bool is_number = index < values.size() && values[index].kind <= Value::kReal;
  return is_number ? scalar_of<int64_t>(values[index]) : fallback;
}

std::string_view Record::string(size_t index) const {
  return index < values.size() && values[index].kind == Value::kString ? values[index].data : "";
}

size_t Record::array_size() const {
  return !values.empty() && values[0].kind >= Value::kArray ? values[0].count : values.size();
}

template <class T>
std::vector<T> Record::array() const {
  if (values.empty()) return {};
  if (values[0].kind == Value::kArray) return binary_array<T>(values[0], name);
  if (values[0].kind == Value::kTextArray) return text_array<T>(values[0], name);
  std::vector<T> out;
  out.reserve(values.size());
  for (const Value& value : values) out.push_back(scalar_of<T>(value));
  return out;
}

template std::vector<float> Record::array() const;
template std::vector<double> Record::array() const;
template std::vector<int32_t> Record::array() const;
template std::vector<int64_t> Record::array() const;

File parse(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with(kBinaryMagic)) return parse_binary(bytes);
  if (text.starts_with(kBinaryMagic.substr(0, kBinaryMagic.find(' '))))
    malformed({"its header is cut off, or was changed by a program that took it for text."});
  return parse_text(text);
}

}  // namespace marrow::fbx
