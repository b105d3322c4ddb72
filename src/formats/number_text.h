#pragma once

#include <optional>
#include <string_view>

namespace marrow {

/// Reads the number that `text` starts with, and returns where it ends, or null.
const char* read_number_prefix(std::string_view text, char decimal_mark, double& value);

/// A whole word as a number, with a point or a comma as its decimal mark. Any of the spellings of
/// NaN and infinity that C runtimes print gives a value that is not finite.
std::optional<double> parse_number(std::string_view word);

}  // namespace marrow
