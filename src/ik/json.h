#pragma once

#include <nlohmann/json.hpp>

#include "base/bytes.h"

namespace marrow::ik {

using Json = nlohmann::json;

/// Parses within the limits on size and nesting. Bad syntax fails with `code`, naming `what`.
Json parse_json(ByteView bytes, const char* code, std::string_view what);

/// Compact text. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

}  // namespace marrow::ik
