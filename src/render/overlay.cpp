#include "render/overlay.h"

#include <algorithm>
#include <cmath>

namespace marrow::render {
namespace {

using Vec2 = Eigen::Vector2d;

constexpr Rgb kOutline = rgb_of(0x20242a);

/// A line with round ends and a smooth edge.
void stroke(const ImageShape& shape, std::span<uint8_t> image, const Vec2& from, const Vec2& to,
            double radius, Rgb colour) {
  const Vec2 size(shape.width, shape.height);
  const auto inside = [&](const Vec2& at) -> Eigen::Vector2i {
    return at.cwiseMax(0).cwiseMin(size).cast<int>();
  };
  const Eigen::Vector2i low = inside(from.cwiseMin(to).array() - (radius + 1));
  const Eigen::Vector2i high = inside(from.cwiseMax(to).array() + (radius + 2));
  const Vec2 along = to - from;
  for (int y = low.y(); y < high.y(); ++y) {
    for (int x = low.x(); x < high.x(); ++x) {
      const Vec2 offset = Vec2(x + 0.5, y + 0.5) - from;
      const double share = std::clamp(offset.dot(along) / (along.squaredNorm() + 1e-12), 0.0, 1.0);
      const double cover = std::min(radius + 0.5 - (offset - along * share).norm(), 1.0);
      for (size_t channel = 0; cover > 0 && channel < 3; ++channel) {
        uint8_t& value = image[(y * shape.width + x) * 3 + channel];
        value = static_cast<uint8_t>(std::lround(value + (colour[channel] - value) * cover));
      }
    }
  }
}

}  // namespace

void draw_points(const ImageShape& shape, std::span<uint8_t> image, std::span<const Vec3> points,
                 std::span<const int32_t> parents, std::span<const Rgb> colours, double radius) {
  const auto shows = [&](size_t i) {
    return i < points.size() && points[i].z() > 0 &&
           (points[i].array().abs() < limits::kMagnitude).all();
  };
  for (size_t i = 0; i < parents.size(); ++i) {
    if (!shows(i) || !shows(parents[i])) continue;
    stroke(shape, image, points[i].head<2>(), points[parents[i]].head<2>(), radius / 4, kOutline);
  }
  for (size_t i = 0; i < points.size(); ++i) {
    if (!shows(i)) continue;
    const Vec2 at = points[i].head<2>();
    stroke(shape, image, at, at, radius + 1, kOutline);
    stroke(shape, image, at, at, radius, colours[i % colours.size()]);
  }
}

}  // namespace marrow::render
