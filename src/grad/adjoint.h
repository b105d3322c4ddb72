#pragma once

#include "base/geometry.h"

/// A gradient is that of one scalar loss, and has the shape of the value that it belongs to.
namespace marrow::grad {

using AffineGradient = Eigen::Matrix<double, 3, 4>;

/// The gradient of `a`, given that of `a * b`.
inline AffineGradient left_factor_gradient(const AffineGradient& product, const Affine& b) {
  AffineGradient gradient;
  gradient.leftCols<3>() = product.lazyProduct(b.matrix().transpose());
  gradient.col(3) = product.col(3);
  return gradient;
}

/// The gradient of `b`, given that of `a * b`.
inline AffineGradient right_factor_gradient(const AffineGradient& product, const Affine& a) {
  return a.linear().transpose().lazyProduct(product);
}

/// The gradient for a small turn of a matrix's columns about each axis, in radians.
inline Vec3 torque_on(const Mat3& columns, const Mat3& gradient) {
  return columns.col(0).cross(gradient.col(0)) + columns.col(1).cross(gradient.col(1)) +
         columns.col(2).cross(gradient.col(2));
}

}  // namespace marrow::grad
