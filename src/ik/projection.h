#pragma once

#include "ik/observations.h"

namespace marrow::ik {

struct Projected {
  Vec2 point;
  Eigen::Matrix<double, 3, 2> gradients;  // of its x and y, by the point in space
};

inline Projected project(const View& view, const Vec3& point) {
  if (!view) return {point.head<2>(), Eigen::Matrix<double, 3, 2>::Identity()};
  const Vec3 seen = view->rotation * point + view->translation;
  const Vec2 slope = seen.head<2>() / seen.z();
  Projected result{.point = view->focal.cwiseProduct(slope) + view->centre};
  for (int i = 0; i < 2; ++i) {
    result.gradients.col(i) =
        (view->rotation.row(i) - slope[i] * view->rotation.row(2)) * (view->focal[i] / seen.z());
  }
  return result;
}

}  // namespace marrow::ik
