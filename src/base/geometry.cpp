#include "base/geometry.h"

namespace marrow {

Affine compose(const Trs& parts) {
  Affine matrix;
  matrix.linear() = parts.rotation.toRotationMatrix() * parts.scale.asDiagonal();
  matrix.translation() = parts.translation;
  return matrix;
}

Trs decompose(const Affine& matrix) {
  const Mat3 linear = matrix.linear();
  Vec3 scale = linear.colwise().norm();
  if (linear.determinant() < 0) scale.x() = -scale.x();
  if (scale.prod() == 0) return {matrix.translation(), Quat::Identity(), scale};
  const Mat3 rotation = linear * scale.cwiseInverse().asDiagonal();
  return {matrix.translation(), Quat(rotation).normalized(), scale};
}

Trs with_signs_of(Trs parts, const Vec3& like) {
  const Vec3 flips = (parts.scale.array() * like.array() < 0).select(-Vec3::Ones(), Vec3::Ones());
  // Two changes of sign are a half turn about the third axis.
  if (flips.sum() != -1) return parts;
  const Vec3 axis = flips.cwiseMax(0);
  parts.rotation *= Quat(0, axis.x(), axis.y(), axis.z());
  parts.scale = parts.scale.cwiseProduct(flips);
  return parts;
}

Affine inverse(const Affine& matrix) { return matrix.inverse(); }

double max_difference(const Affine& a, const Affine& b) {
  return (a.matrix() - b.matrix()).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace marrow
