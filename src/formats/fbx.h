#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

/// FBX's syntax: a tree of records, which the binary and the text form share. Failures are
/// `fbx-malformed`, `fbx-version` or `limit-exceeded`.
namespace marrow::fbx {

constexpr std::string_view kBinaryMagic{"Kaydara FBX Binary  \0\x1a", 22};
/// Between an object's name and its class, in the binary form.
constexpr std::string_view kNameSeparator{"\0\1", 2};

/// A value points into the file's bytes. An array stays packed until it is asked for.
struct Value {
  enum Kind : uint8_t { kInteger, kReal, kString, kArray, kTextArray };

  Kind kind;
  char element = 0;  // of a binary array: its type letter
  bool is_deflated = false;
  bool is_big_endian = false;
  uint32_t count = 0;  // of an array: the elements that it claims
  int64_t integer = 0;
  double real = 0;
  std::string_view data;
};

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  [[nodiscard]] bool exists() const { return !name.empty(); }
  /// The first child of that name, or a record that does not exist.
  [[nodiscard]] const Record& operator[](std::string_view child) const;

  // `fallback` stands in for a value that is absent or of another kind.
  [[nodiscard]] double number(size_t index, double fallback = 0) const;
  [[nodiscard]] int64_t integer(size_t index, int64_t fallback = 0) const;
  [[nodiscard]] std::string_view string(size_t index = 0) const;

  /// Its array, or else its numbers. T is float, double, int32_t or int64_t.
  template <class T>
  [[nodiscard]] std::vector<T> array() const;
  /// The length of `array()`, without unpacking it.
  [[nodiscard]] size_t array_size() const;
};

struct File {
  uint32_t version = 0;
  bool is_text = false;
  Record root;
};

/// Reads version 7. `bytes` must outlive the result.
File parse(ByteView bytes);

[[noreturn]] void malformed(Parts what);

}  // namespace marrow::fbx
