#include "ik/rigid_fit.h"

#include "base/nearest_rotation.h"

namespace marrow::ik {

RigidMove fit_rigid(std::span<const PointPair> pairs) {
  Vec3 from = Vec3::Zero();
  Vec3 to = Vec3::Zero();
  double total = 0;
  for (const PointPair& pair : pairs) {
    from += pair.weight * pair.from;
    to += pair.weight * pair.to;
    total += pair.weight;
  }
  from /= total;
  to /= total;
  Mat3 spread = Mat3::Zero();
  for (const PointPair& pair : pairs) {
    spread += pair.weight * (pair.to - to) * (pair.from - from).transpose();
  }
  if (!(total > 0 && std::isfinite(spread.squaredNorm()))) return {};
  if (pairs.size() == 1) return {.translation = to - from};

  // A trace of the identity breaks the tie among points on a line.
  spread.diagonal().array() += 1e-9 * spread.norm();
  const Quat rotation = Quat(nearest_rotation(spread)).normalized();
  return {rotation, to - rotation * from};
}

}  // namespace marrow::ik
