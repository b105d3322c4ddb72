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

Affine inverse(const Affine& matrix) { return matrix.inverse(); }

double max_difference(const Affine& a, const Affine& b) {
  return (a.matrix() - b.matrix()).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace marrow
