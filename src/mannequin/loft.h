#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// A solid swept along one axis through elliptic sections, with rounded ends.
class Loft {
 public:
  /// `u` and `v` are the other two axes, in x, y, z order.
  struct Section {
    double along;
    double centre_u;
    double radius_u;
    double centre_v;
    double radius_v;
  };

  /// Sections ascend. The caps reach `caps` beyond the first and the last.
  Loft(int axis, std::span<const Section> sections, std::array<double, 2> caps);

  /// Negative inside; close to the true distance near the surface.
  [[nodiscard]] double distance(const Vec3& point) const;

  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] const Eigen::AlignedBox3d& bounds() const { return bounds_; }

 private:
  int axis_;
  int u_;
  int v_;
  double start_;
  double end_;
  std::array<double, 2> caps_;
  std::vector<Eigen::Vector4d> profile_;  // evenly spaced samples of a smooth curve
  Eigen::AlignedBox3d bounds_;
};

}  // namespace marrow
