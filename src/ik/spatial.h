#pragma once

#include <array>

#include "base/geometry.h"

namespace marrow::ik {

/// Six numbers in three SIMD registers: a twist (turn, then the motion of the point at the origin)
/// or a wrench (moment, then force). Eigen's 6x6 products are slower in wasm.
struct Spatial {
  simd::F64x2 a{}, b{}, c{};

  static Spatial of(const Vec3& angular, const Vec3& linear) {
    return {simd::F64x2{angular.x(), angular.y()}, simd::F64x2{angular.z(), linear.x()},
            simd::F64x2{linear.y(), linear.z()}};
  }

  Spatial operator+(const Spatial& other) const { return {a + other.a, b + other.b, c + other.c}; }
  Spatial operator-(const Spatial& other) const { return {a - other.a, b - other.b, c - other.c}; }
  Spatial operator*(double factor) const { return {a * factor, b * factor, c * factor}; }
  void operator+=(const Spatial& other) { *this = *this + other; }

  [[nodiscard]] double dot(const Spatial& other) const {
    const simd::F64x2 sum = a * other.a + b * other.b + c * other.c;
    return sum[0] + sum[1];
  }
};

/// A least-squares cost of a body's twist: a symmetric 6x6 matrix, and a right-hand side.
struct SpatialCost {
  std::array<Spatial, 6> columns;
  Spatial pull;

  Spatial operator*(const Spatial& twist) const {
    return (columns[0] * twist.a[0] + columns[1] * twist.a[1]) +
           (columns[2] * twist.b[0] + columns[3] * twist.b[1]) +
           (columns[4] * twist.c[0] + columns[5] * twist.c[1]);
  }

  /// Adds u vᵀ to the matrix.
  void add_outer(Spatial u, Spatial v) {
    columns[0] += u * v.a[0];
    columns[1] += u * v.a[1];
    columns[2] += u * v.b[0];
    columns[3] += u * v.b[1];
    columns[4] += u * v.c[0];
    columns[5] += u * v.c[1];
  }

  void operator+=(const SpatialCost& other) {
    for (size_t i = 0; i < columns.size(); ++i) columns[i] += other.columns[i];
    pull += other.pull;
  }
};

}  // namespace marrow::ik
