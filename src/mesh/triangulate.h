#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// Cuts polygons, convex or not, into triangles by clipping ears. It keeps its buffers.
class Triangulator {
 public:
  /// Three indices into `corners` for each of its size less two triangles, wound as the polygon
  /// is. Valid until the next call.
  std::span<const uint32_t> triangles(std::span<const Vec3> corners);

 private:
  [[nodiscard]] bool is_ear(uint32_t corner) const;

  std::span<const Vec3> corners_;
  Vec3 normal_ = Vec3::Zero();
  std::vector<uint32_t> before_;
  std::vector<uint32_t> after_;
  std::vector<uint32_t> triangles_;
};

}  // namespace marrow
