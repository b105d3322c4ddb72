#pragma once

#include <string_view>

namespace marrow {

/// Fails past limits::kJsonNesting, naming `what`. The text need not be sound JSON.
void check_json_nesting(std::string_view text, std::string_view what);

}  // namespace marrow
