#pragma once

#include <span>

#include "base/geometry.h"
#include "render/image.h"
#include "render/light.h"

namespace marrow::render {

/// Draws a dot for each u, v and depth over an RGB image, and a line to its parent if it has one.
/// Points behind the camera, or not finite, are left out.
void draw_points(const ImageShape& shape, std::span<uint8_t> image, std::span<const Vec3> points,
                 std::span<const int32_t> parents, std::span<const Rgb> colours, double radius);

}  // namespace marrow::render
