#include "ik/json.h"

#include "base/error.h"
#include "base/limits.h"

namespace marrow::ik {
namespace {

size_t nesting_of(std::string_view text) {
  ptrdiff_t depth = 0;
  ptrdiff_t deepest = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      deepest = std::max(deepest, ++depth);
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return deepest;
}

/// The library's message, without its code before and the file's own text after.
std::string_view reason_of(std::string_view message) {
  message.remove_prefix(message.find(' ') + 1);
  return message.substr(0, std::min(message.find("; last read"), message.find(" parsing '")));
}

}  // namespace

Json parse_json(ByteView bytes, const char* code, std::string_view what) {
  const std::string_view text = as_text(bytes);
  check_limit(text.size(), limits::kBodyPlanBytes, join({"the size of ", what}));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail(code, {what, " is saved as UTF-16. Save it as UTF-8."});
  }
  check_limit(nesting_of(text), limits::kJsonNesting, join({"the nesting of ", what}));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    fail(code, {what, " is not JSON: ", reason_of(error.what()), "."});
  }
}

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace marrow::ik
