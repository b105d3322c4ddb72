#include "formats/json_nesting.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {

void check_json_nesting(std::string_view text, std::string_view what) {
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
  check_limit(deepest, limits::kJsonNesting, join({"the nesting of ", what}));
}

}  // namespace marrow
