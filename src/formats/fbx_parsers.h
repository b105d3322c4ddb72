#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "formats/fbx.h"

/// What the two forms' parsers share with fbx.cpp.
namespace marrow::fbx {

File parse_binary(ByteView bytes);
File parse_text(std::string_view text);

/// An integer if all of `word` is one.
std::optional<Value> number_value(std::string_view word);

void check_version(int64_t version);

/// Adds up what a file holds and claims, and fails past the limits.
class Tally {
 public:
  void add_record(size_t depth);
  void add_value(const Value& value);

 private:
  size_t items_ = 0;
  double array_bytes_ = 0;
};

/// Zero for a letter that is no array's.
size_t element_bytes(char letter);

/// `name` is for messages.
template <class T>
std::vector<T> binary_array(const Value& array, std::string_view name);

/// A real that an integer cannot hold becomes zero.
template <class To, class From>
To converted(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (!(std::abs(value) < static_cast<From>(std::numeric_limits<To>::max()))) return 0;
  }
  return static_cast<To>(value);
}

}  // namespace marrow::fbx
