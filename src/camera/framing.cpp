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

bool SupportFinder::may_extend(const Vec3& low, const Vec3& high) const {
  for (int side = 0; side < support_.size(); ++side) {
    double furthest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double along = directions_(side, axis);
      furthest += along * (along > 0 ? high[axis] : low[axis]);
    }
    if (!(furthest <= support_[side])) return true;
  }
  return false;
}

void SupportFinder::add(Skin& skin, Palette palette) {
  for (const Skin::Patch& patch : skin.patches()) {
    const Bounds box = skin.bound(patch, palette);
    if (!may_extend(to_vec3(box.min), to_vec3(box.max))) continue;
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
