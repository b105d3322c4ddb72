#pragma once

#include "camera/camera.h"
#include "render/lanes.h"

namespace marrow::render {

/// A camera in floats. Its own axes are OpenCV's, so a point's z is its depth.
struct View {
  View(const Projection& projection, int32_t image_width, int32_t image_height, double near_depth)
      : to_camera(to_simd(projection.world_to_camera)),
        to_world(to_simd(inverse(projection.world_to_camera))),
        fx(static_cast<float>(projection.fx)),
        fy(static_cast<float>(projection.fy)),
        cx(static_cast<float>(projection.cx)),
        cy(static_cast<float>(projection.cy)),
        near(static_cast<float>(near_depth)),
        width(image_width),
        height(image_height) {}

  [[nodiscard]] size_t pixel_count() const { return static_cast<size_t>(width) * height; }
  [[nodiscard]] size_t pixel(int32_t x, int32_t y) const {
    return static_cast<size_t>(y) * width + x;
  }

  /// The point at depth 1 that lands on (u, v).
  [[nodiscard]] F32x4 ray(float u, float v) const {
    return F32x4{(u - cx) / fx, (v - cy) / fy, 1, 0};
  }

  /// u, v and depth.
  [[nodiscard]] F32x4 project(F32x4 world) const {
    const F32x4 point = to_camera.point(world);
    return F32x4{fx * point[0] / point[2] + cx, fy * point[1] / point[2] + cy, point[2], 0};
  }

  simd::Matrix to_camera;
  simd::Matrix to_world;
  float fx;
  float fy;
  float cx;
  float cy;
  float near;
  int32_t width;
  int32_t height;
};

}  // namespace marrow::render
