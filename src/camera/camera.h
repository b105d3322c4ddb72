#pragma once

#include <span>

#include "base/geometry.h"

/// A pinhole camera with square pixels. It faces its own -Z. Pixels start at the top left corner,
/// v grows downward, and a pixel's centre is at +0.5.
namespace marrow {

/// The focal length in pixels of a lens on a full-frame sensor with the image's diagonal.
double focal_px_from_mm(double focal_mm, double width, double height);
double focal_mm_from_px(double focal_px, double width, double height);

/// Fields of view are vertical.
double fov_degrees_from_focal(double focal_px, double height);
double focal_from_fov(double fov_degrees, double height);

/// Camera to world: yaw about +Y after pitch about +X, in radians.
Mat3 camera_rotation(double yaw, double pitch);

enum class ViewAxes : uint8_t {
  kOpenGl,  // y up, looking down -z
  kOpenCv,  // y down, looking down +z
};

Affine world_to_camera(const Mat3& rotation, const Vec3& position, ViewAxes axes);

struct Projection {
  Affine world_to_camera;  // with OpenCV's axes
  double fx;
  double fy;
  double cx;
  double cy;

  /// u, v and depth. A point behind the camera has a depth of zero or less.
  [[nodiscard]] Vec3 operator()(const Vec3& point) const {
    const Vec3 p = world_to_camera * point;
    return {fx * p.x() / p.z() + cx, fy * p.y() / p.z() + cy, p.z()};
  }
};

}  // namespace marrow
