#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/ndarray.h"

namespace marrow {

/// Typed access to an archive's members. Each failure has the reader's code and names the member.
class MemberReader {
 public:
  /// In an expected shape, a dimension of any size.
  static constexpr size_t kAny = SIZE_MAX;

  MemberReader(const Members& members, const char* code) : members_(members), code_(code) {}

  [[nodiscard]] bool has(std::string_view name) const { return members_.contains(name); }

  /// Fails with one message that lists all that are missing.
  void require(std::span<const std::string_view> names, std::string_view archive_kind) const;

  /// A real array of that shape.
  [[nodiscard]] const NdArray& array(std::string_view name, const Shape& shape) const;

  /// Finite values, from any real type.
  [[nodiscard]] std::vector<float> floats(std::string_view name, const Shape& shape) const;
  [[nodiscard]] std::vector<double> doubles(std::string_view name, const Shape& shape) const;
  /// Whole values, from any real type.
  [[nodiscard]] std::vector<int32_t> integers(std::string_view name, const Shape& shape) const;
  /// A finite value of shape () or (1,).
  [[nodiscard]] double scalar(std::string_view name) const;

 private:
  template <class T>
  std::vector<T> finite(std::string_view name, const Shape& shape) const;

  const Members& members_;
  const char* code_;
};

}  // namespace marrow
