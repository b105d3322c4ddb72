#include "camera/camera.h"

#include <cmath>

namespace marrow {
namespace {

double pixels_per_mm(double width, double height) {
  return std::hypot(width, height) / std::hypot(36.0, 24.0);
}

}  // namespace

double focal_px_from_mm(double focal_mm, double width, double height) {
  return focal_mm * pixels_per_mm(width, height);
}

double focal_mm_from_px(double focal_px, double width, double height) {
  return focal_px / pixels_per_mm(width, height);
}

double fov_degrees_from_focal(double focal_px, double height) {
  return 2 * std::atan(height / (2 * focal_px)) / kRadiansPerDegree;
}

double focal_from_fov(double fov_degrees, double height) {
  return height / (2 * std::tan(fov_degrees * kRadiansPerDegree / 2));
}

Mat3 camera_rotation(double yaw, double pitch) {
  return Eigen::AngleAxisd(yaw, Vec3::UnitY()).toRotationMatrix() *
         Eigen::AngleAxisd(pitch, Vec3::UnitX()).toRotationMatrix();
}

Affine world_to_camera(const Mat3& rotation, const Vec3& position, ViewAxes axes) {
  Affine view;
  view.linear() = rotation.transpose();
  view.translation() = -(rotation.transpose() * position);
  if (axes == ViewAxes::kOpenCv) view.matrix().bottomRows<2>() *= -1;
  return view;
}

}  // namespace marrow
