#pragma once

#include "camera/camera.h"

namespace marrow::grad {

/// The gradient of a point, given that of its u, v and depth. A point at depth zero has no pixel,
/// so only its depth counts; that keeps a masked point from turning the whole sum into NaN.
inline Vec3 point_gradient(const Projection& camera, const Vec3& point, const Vec3& pixel) {
  const Vec3 p = camera.world_to_camera * point;
  const double nearness = p.z() == 0 ? 0 : 1 / p.z();
  const double x = pixel.x() * camera.fx * nearness;
  const double y = pixel.y() * camera.fy * nearness;
  return camera.world_to_camera.linear().transpose() *
         Vec3(x, y, pixel.z() - (x * p.x() + y * p.y()) * nearness);
}

/// A Projection and its `point_gradient` in floats, for vertices. Fourth lanes are ignored.
class Lens {
 public:
  explicit Lens(const Projection& camera) : centre_(to_simd(Vec3(camera.cx, camera.cy, 0))) {
    Affine view;
    view.matrix() = Vec3(camera.fx, camera.fy, 1).asDiagonal() * camera.world_to_camera.matrix();
    view_ = to_simd(view);
    transposed_ = to_simd(Affine(view.linear().transpose()));
  }

  [[nodiscard]] simd::F32x4 project(simd::F32x4 point) const {
    const simd::F32x4 p = view_.point(point);
    return __builtin_shufflevector(p / simd::splat_lane<2>(p) + centre_, p, 0, 1, 6, 7);
  }

  [[nodiscard]] simd::F32x4 point_gradient(simd::F32x4 point, simd::F32x4 pixel) const {
    using simd::splat_lane;
    const simd::F32x4 p = view_.point(point);
    const simd::F32x4 depth = splat_lane<2>(p);
    const simd::F32x4 nearness = depth == 0 ? simd::splat(0) : 1 / depth;
    const simd::F32x4 sideways = pixel * nearness;
    const simd::F32x4 shrink = sideways * (p * nearness);
    return transposed_.x * splat_lane<0>(sideways) + transposed_.y * splat_lane<1>(sideways) +
           transposed_.z * (splat_lane<2>(pixel) - splat_lane<0>(shrink) - splat_lane<1>(shrink));
  }

 private:
  simd::F32x4 centre_;
  simd::Matrix view_{};  // with the focal lengths folded in
  simd::Matrix transposed_{};
};

}  // namespace marrow::grad
