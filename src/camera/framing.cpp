#include "camera/framing.h"

#include "base/error.h"

namespace marrow {

double margin_slope(double focal_px, double image_side, double margin) {
  if (!(margin >= 0 && margin < 0.5)) {
    fail("bad-argument", {"margin is ", margin, "; it must be at least 0 and below 0.5."});
  }
  return focal_px / ((0.5 - margin) * image_side);
}

SupportFinder::SupportFinder(const Mat3& rotation, MarginSlopes slopes) {
  const Vec3 sideways = rotation.col(0) * slopes.x;
  const Vec3 upward = rotation.col(1) * slopes.y;
  const Vec3 back = rotation.col(2);
  directions_.transpose() << back + sideways, back - sideways, back + upward, back - upward, back,
      -back;
}

void SupportFinder::add(Skin& skin, Palette palette) {
  const Eigen::Matrix<double, 6, 3> forward = directions_.cwiseMax(0);
  const Eigen::Matrix<double, 6, 3> backward = directions_.cwiseMin(0);
  for (const Skin::Patch& patch : skin.patches()) {
    const Bounds box = skin.bound(patch, palette);
    const Support furthest = forward * to_vec3(box.max) + backward * to_vec3(box.min);
    if ((furthest.array() <= support_.array()).all()) continue;
    for (const simd::F32x4 point : skin.pose(patch, palette)) add(to_vec3(point));
  }
}

CameraPlacement place_camera(const Support& support, const Mat3& rotation, MarginSlopes slopes,
                             double min_depth) {
  const Vec3 distances((support[0] + support[1]) / 2, (support[2] + support[3]) / 2,
                       support[4] + min_depth);
  int binding = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (distances[axis] > distances[binding]) binding = axis;
  }
  const Vec3 rotated((support[0] - support[1]) / (2 * slopes.x),
                     (support[2] - support[3]) / (2 * slopes.y), distances[binding]);
  return {rotation * rotated, rotated, static_cast<BindingAxis>(binding)};
}

}  // namespace marrow
