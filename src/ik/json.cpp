#include "ik/json.h"

#include "base/error.h"
#include "base/limits.h"
#include "formats/json_nesting.h"

namespace marrow::ik {
namespace {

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
  check_json_nesting(text, what);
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
