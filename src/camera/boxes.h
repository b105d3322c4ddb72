#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "base/geometry.h"
#include "mesh/skin.h"

namespace marrow {

using Box = Eigen::AlignedBox3d;

/// Outside, the distance to the box; inside, minus the depth below the nearest face.
double signed_distance(const Box& box, const Vec3& point);

struct BoxContact {
  double min_signed_distance = std::numeric_limits<double>::infinity();
  int32_t closest_index = -1;  // the first, among equals
  uint32_t inside_count = 0;   // the surface counts

  /// Counts `copies` points at one place, of which `index` is the first.
  void add(double distance, uint32_t index, uint32_t copies = 1);
};

/// Over every vertex of a posed skin.
BoxContact box_contact(const Box& box, Skin& skin, Palette palette);

/// A cube of CozyClay's scene. It stands on the floor at (x, z).
struct SceneBox {
  double x;
  double z;
  double yaw_degrees;
  Vec3 size;

  /// Bits 0, 1 and 2 of a corner's index choose the high side of the box's own x, y and z.
  [[nodiscard]] std::array<Vec3, 8> corners() const;
};

}  // namespace marrow
