#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace marrow {

/// A numpy element type.
struct Dtype {
  char kind = 'f';  // b bool, i signed, u unsigned, f float, c complex, S bytes, U UTF-32
  size_t size = 4;  // bytes

  bool operator==(const Dtype&) const = default;
  [[nodiscard]] bool is_integer() const { return kind == 'i' || kind == 'u'; }
  [[nodiscard]] bool is_real() const { return is_integer() || kind == 'f' || kind == 'b'; }
  [[nodiscard]] bool is_string() const { return kind == 'S' || kind == 'U'; }
  /// Whether numpy has such a type, of those kinds.
  [[nodiscard]] bool is_supported() const;
  /// numpy's name for it, such as "float32"; "str" and "bytes" for strings.
  [[nodiscard]] std::string name() const;
};

constexpr Dtype kFloat32{'f', 4};
constexpr Dtype kFloat64{'f', 8};
constexpr Dtype kInt32{'i', 4};

using Shape = std::vector<size_t>;

/// As Python prints it: "()", "(3,)", "(2, 3)".
std::string shape_text(const Shape& shape);

/// An array in C order and little-endian, whatever its file had.
struct NdArray {
  Dtype dtype;
  Shape shape;
  Bytes data;

  [[nodiscard]] size_t count() const;

  /// The values of a real array, or the real and imaginary parts of a complex one.
  /// T is float or double.
  template <class T>
  [[nodiscard]] std::vector<T> values() const;
};

/// Arrays by name, as an npz holds them.
using Members = std::map<std::string, NdArray, std::less<>>;

NdArray make_array(std::span<const float> values, Shape shape);
NdArray make_array(std::span<const int32_t> values, Shape shape);

/// Rounds to float16.
NdArray make_half_array(std::span<const float> values, Shape shape);

}  // namespace marrow
