#pragma once

#include <optional>
#include <span>

#include "base/geometry.h"

namespace marrow::ik {

using Vec2 = Eigen::Vector2d;

/// Keypoints, frames x joints, in the plan's order. Either kind may be empty, and empty weights are
/// all 1. A point that is not finite, or whose weight is not above zero, is missing.
struct Observations {
  std::span<const Vec3> points;
  std::span<const double> weights;
  std::span<const Vec2> image_points;
  std::span<const double> image_weights;

  /// The frames from `first` on, `count` of them.
  [[nodiscard]] Observations slice(size_t first, size_t count, size_t joints) const {
    const auto part = [&](auto all) {
      return all.empty() ? all : all.subspan(first * joints, count * joints);
    };
    return {part(points), part(weights), part(image_points), part(image_weights)};
  }
};

template <class Point>
bool is_seen(const Point& point, double weight) {
  return weight > 0 && std::isfinite(weight + point.sum());
}

/// Takes x to c = rotation x + translation, and that to focal * c.xy / c.z + centre.
struct Pinhole {
  Vec2 focal;
  Vec2 centre;
  Mat3 rotation;
  Vec3 translation;
};

/// How image points see the body. With no camera they are its x and y.
using View = std::optional<Pinhole>;

}  // namespace marrow::ik
