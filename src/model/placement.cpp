#include "model/placement.h"

#include "base/rotation.h"

namespace marrow {
Affine Placement::matrix() const {
  return compose({offset, rotation_about(Vec3::UnitY(), yaw_degrees), Vec3::Constant(scale)});
}

}  // namespace marrow
