#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "base/geometry.h"
#include "formats/member_reader.h"

/// Lists of numbers, vectors, quaternions and matrices as the members of a rig archive: int32 or
/// float32, with row-major 4x4 matrices and xyzw quaternions.
namespace marrow {

template <class Value>
Shape shape_of_rows(size_t rows) {
  if constexpr (std::is_same_v<Value, Vec3>) return {rows, 3};
  if constexpr (std::is_same_v<Value, Quat>) return {rows, 4};
  if constexpr (std::is_same_v<Value, Affine>) return {rows, 4, 4};
  return {rows};
}

template <class Value>
std::vector<Value> read_rows(const MemberReader& reader, std::string_view name, size_t rows) {
  if constexpr (std::is_same_v<Value, int32_t>) {
    return reader.integers(name, {rows});
  } else if constexpr (std::is_same_v<Value, double>) {
    return reader.doubles(name, {rows});
  } else {
    const std::vector<double> flat = reader.doubles(name, shape_of_rows<Value>(rows));
    std::vector<Value> values(rows);
    for (size_t i = 0; i < rows; ++i) {
      const double* row = &flat[i * (flat.size() / rows)];
      if constexpr (std::is_same_v<Value, Affine>) {
        values[i].matrix() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(row);
      } else {
        values[i] = Value(row);
      }
      if constexpr (std::is_same_v<Value, Quat>) values[i].normalize();
    }
    return values;
  }
}

template <class Value>
NdArray make_rows(const std::vector<Value>& values) {
  if constexpr (std::is_same_v<Value, int32_t>) {
    return make_array(values, {values.size()});
  } else {
    std::vector<float> flat;
    const auto add = [&](const auto& numbers) {
      for (const double number : numbers) flat.push_back(static_cast<float>(number));
    };
    for (const Value& value : values) {
      if constexpr (std::is_same_v<Value, Affine>) {
        add(value.matrix().template reshaped<Eigen::RowMajor>());
        add(Eigen::Vector4d(0, 0, 0, 1));
      } else if constexpr (std::is_same_v<Value, Quat>) {
        add(value.coeffs());
      } else if constexpr (std::is_same_v<Value, Vec3>) {
        add(value);
      } else {
        flat.push_back(static_cast<float>(value));
      }
    }
    return make_array(flat, shape_of_rows<Value>(values.size()));
  }
}

}  // namespace marrow
