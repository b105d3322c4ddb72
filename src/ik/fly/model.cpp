#include "ik/fly/model.h"

#include "base/rotation.h"

namespace marrow::fly {

std::vector<Affine> chain_transforms(const Chain& chain, std::span<const double> angles) {
  std::vector<Affine> transforms{Affine::Identity()};
  transforms.reserve(chain.hinges.size() + 1);
  for (size_t i = 0; i < chain.hinges.size(); ++i) {
    const Hinge& hinge = chain.hinges[i];
    Affine turn;
    turn.linear() = Eigen::AngleAxisd(angles[i], hinge.axis).toRotationMatrix();
    turn.translation() = hinge.pivot - turn.linear() * hinge.pivot;
    transforms.push_back(multiply(transforms.back(), turn));
  }
  return transforms;
}

Affine ChainSize::transform(const Chain& chain) const {
  Affine grown;
  grown.linear() = scale * Mat3::Identity();
  grown.translation() = (1 - scale) * chain.base() + shift.value_or(Vec3::Zero());
  return grown;
}

}  // namespace marrow::fly
