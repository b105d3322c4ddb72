#include "motion/placement.h"

#include "base/rotation.h"

namespace marrow {
namespace {

void transform_points(std::vector<float>& points, const Affine& matrix) {
  for (size_t i = 0; i < points.size(); i += 3) {
    store_vec3(matrix * load_vec3(&points[i]), &points[i]);
  }
}

}  // namespace

Affine Placement::matrix() const {
  return compose({offset, rotation_about(Vec3::UnitY(), yaw_degrees), Vec3::Constant(scale)});
}

void place(Take& take, const Placement& placement) {
  transform_points(take.root_pos, placement.matrix());
  transform_points(take.posed_joints, placement.matrix());
  const Mat3 yaw = rotation_about(Vec3::UnitY(), placement.yaw_degrees).toRotationMatrix();
  for (size_t i = 0; i < take.rot_mats.size(); i += Take::kRotationsPerFrame) {
    store_mat3(yaw * load_mat3(&take.rot_mats[i]), &take.rot_mats[i]);
  }
}

}  // namespace marrow
