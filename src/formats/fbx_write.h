#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "base/function_ref.h"
#include "formats/fbx.h"

namespace marrow::fbx {

/// One of a record's values, as the binary form has it.
class Field {
 public:
  Field(bool value);
  Field(int32_t value);
  Field(int64_t value);
  Field(double value);
  Field(std::string_view text);
  Field(const char* text) : Field(std::string_view(text)) {}
  Field(const std::string& text) : Field(std::string_view(text)) {}
  Field(const Bytes& raw);
  Field(const std::vector<int32_t>& values);
  Field(const std::vector<int64_t>& values);
  Field(const std::vector<float>& values);
  Field(const std::vector<double>& values);

  [[nodiscard]] ByteView bytes() const { return bytes_; }

 private:
  void set_sized(char letter, ByteView data);
  void set_array(char letter, size_t count, ByteView data);

  Bytes bytes_;
};
using Fields = std::initializer_list<Field>;

/// Writes a binary file of version 7.4, record by record.
class RecordWriter {
 public:
  /// Starts with the header, which names `creator`.
  explicit RecordWriter(std::string_view creator);

  void leaf(std::string_view name, Fields fields);
  void branch(std::string_view name, Fields fields, FunctionRef<void()> write_children);

  /// Writes a record of zero, and returns where `set_count` can change that.
  size_t leaf_for_count(std::string_view name);
  void set_count(size_t at, size_t count);

  Bytes finish() &&;

 private:
  size_t begin_record(std::string_view name, Fields fields);

  Bytes out_;
};

}  // namespace marrow::fbx
