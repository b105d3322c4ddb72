#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "base/geometry.h"
#include "mesh/skin.h"

/// The nearest camera of a given direction that keeps a set of points inside a margin. Five
/// numbers of the set decide it, so the points need never be stored.
namespace marrow {

/// Depth over sideways distance, along the edges of the margin box.
struct MarginSlopes {
  double x;
  double y;
};

/// `margin` is the share of the image kept clear on each side, from 0 to below 0.5.
double margin_slope(double focal_px, double image_side, double margin);

/// How far the points reach toward the frustum's right, left, top and bottom, toward the camera,
/// and away from it. The last places only the far plane.
using Support = Eigen::Matrix<double, 6, 1>;

class SupportFinder {
 public:
  /// `rotation` is camera to world.
  SupportFinder(const Mat3& rotation, MarginSlopes slopes);

  /// NaN never wins.
  void add(const Vec3& point) {
    const Support reach = directions_ * point;
    support_ = (reach.array() > support_.array()).select(reach, support_);
  }

  /// Adds every vertex of a posed skin.
  void add(Skin& skin, Palette palette);

  [[nodiscard]] const Support& support() const { return support_; }

 private:
  /// Whether a point in this box could reach further than any so far.
  [[nodiscard]] bool may_extend(const Vec3& low, const Vec3& high) const;

  Eigen::Matrix<double, 6, 3> directions_;
  Support support_ = Support::Constant(-std::numeric_limits<double>::infinity());
};

enum class BindingAxis : uint8_t { kX, kY, kDepth };

struct CameraPlacement {
  Vec3 position;
  Vec3 rotated;  // the position along the camera's own axes
  BindingAxis binding_axis;
};

/// No point comes nearer than `min_depth`.
CameraPlacement place_camera(const Support& support, const Mat3& rotation, MarginSlopes slopes,
                             double min_depth);

}  // namespace marrow
