#pragma once

#include <span>

#include "base/geometry.h"

namespace marrow::ik {

/// The rotation about a vector by its length in radians.
inline Quat rotation_by(const Vec3& vector) {
  const double angle = vector.norm();
  if (angle == 0) return Quat::Identity();
  return Quat(Eigen::AngleAxisd(angle, vector / angle));
}

struct PointPair {
  Vec3 from, to;
  double weight;
};

struct RigidMove {
  Quat rotation = Quat::Identity();
  Vec3 translation = Vec3::Zero();
};

/// The move that best lays each `from` on its `to`. It makes no turn that the points leave open.
RigidMove fit_rigid(std::span<const PointPair> pairs);

}  // namespace marrow::ik
