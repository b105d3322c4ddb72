#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "base/geometry.h"
#include "bind.h"

/// Copies between JavaScript's values and C++'s. The TypeScript side has checked types and lengths.
namespace marrow::js {

/// The numbers that a T is made of, in JavaScript.
template <class T>
struct Element {
  using Scalar = T;
};
template <class T>
  requires std::is_enum_v<T>
struct Element<T> {
  using Scalar = std::underlying_type_t<T>;
};
template <>
struct Element<Vec3> {
  using Scalar = double;
};
template <>
struct Element<Quat> {
  using Scalar = double;
};
template <>
struct Element<Box3> {
  using Scalar = double;
};
template <>
struct Element<Eigen::Vector2d> {
  using Scalar = double;
};
template <>
struct Element<simd::F32x4> {
  using Scalar = float;
};
template <>
struct Element<simd::Matrix> {
  using Scalar = float;
};

template <class T>
using ScalarOf = typename Element<std::remove_const_t<T>>::Scalar;
template <class T>
constexpr size_t kWidthOf = sizeof(T) / sizeof(ScalarOf<T>);  // NOLINT(bugprone-sizeof-expression)

template <class Scalar>
[[gnu::noinline]] Value view_of_scalars(const Scalar* scalars, size_t length) {
  Value::reserve_one();
  return Value(emscripten::val(emscripten::typed_memory_view(length, scalars)));
}

/// A typed array over wasm memory. It dies when memory grows, so must never reach the user.
template <class T, size_t Extent>
Value view(std::span<T, Extent> values) {
  return view_of_scalars(reinterpret_cast<const ScalarOf<T>*>(values.data()),
                         values.size() * kWidthOf<T>);
}

void copy_into(Value target, Value source);
Value copy_of(Value typed_array);

/// From any array of numbers; nothing from undefined.
template <class T>
std::vector<T> read_array(Value array) {
  std::vector<T> values(length_of(array) / kWidthOf<T>);
  if (!values.empty()) copy_into(view(std::span(values)), array);
  return values;
}

/// A typed array that JavaScript owns.
template <class Values>
Value new_array(const Values& values) {
  return copy_of(view(std::span(values)));
}

/// Undefined for no values.
template <class Values>
Value new_optional_array(const Values& values) {
  return values.empty() ? Value() : new_array(values);
}

Vec3 read_vec3(Value array);
Mat3 read_mat3(Value rows);
Value new_vec3(const Vec3& vector);
Value new_mat3(const Mat3& matrix);

/// Column-major 4x4 matrices, as three.js has them.
std::vector<Affine> read_matrices(Value array);
Value new_matrices(std::span<const Affine> matrices);

/// Fills `out` from a Uint8Array, starting at `offset`.
inline void read_range(Value bytes, size_t offset, std::span<uint8_t> out) {
  const auto range = bytes.get().call<emscripten::val>("subarray", offset, offset + out.size());
  emscripten::val(emscripten::typed_memory_view(out.size(), out.data())).call<void>("set", range);
}

/// A file given as bytes or as a string.
class InputFile {
 public:
  explicit InputFile(Value bytes_or_text);
  [[nodiscard]] ByteView bytes() const { return {data_.get(), size_}; }

 private:
  // Not a vector, which would touch every page of the room reserved for a string.
  std::unique_ptr<uint8_t[]> data_;  // NOLINT(modernize-avoid-c-arrays)
  size_t size_ = 0;
};

std::string read_string(Value text);
std::vector<std::string> read_strings(Value array);
/// Bytes that are not UTF-8 become U+FFFD.
Value new_string(std::string_view text);
Value new_strings(std::span<const std::string> texts);

Value new_warnings(const Warnings& warnings);

}  // namespace marrow::js
