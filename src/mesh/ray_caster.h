#pragma once

#include <array>

#include "base/geometry.h"
#include "mesh/skin.h"

namespace marrow {

/// Finds the triangles of a posed skin that a line passes through.
///
/// Seen along the line, it is a point. Triangles are grouped by the patches that they touch, and a
/// group whose patches all lie to one side of that point is never skinned.
class RayCaster {
 public:
  /// `faces` index the skin's vertices, and have been checked.
  RayCaster(const Skin& skin, std::span<const uint32_t> faces);

  /// In ascending order, from either side and both ways along the line. Triangles that it misses by
  /// no more than `margin` and rounding are included, so that an exact test has the last word.
  /// Valid until the next call.
  std::span<const uint32_t> cast(Skin& skin, Palette palette, const Vec3& origin,
                                 const Vec3& direction, float margin);

 private:
  using Triple = std::array<uint32_t, 3>;

  struct Triangle {
    Triple points;
    uint32_t face;
  };

  struct Group {
    Triple patches;
    uint32_t first_triangle;
    uint32_t triangle_count;
  };

  std::vector<Triangle> triangles_;
  std::vector<Group> groups_;
  std::vector<simd::Matrix> turned_palette_;
  std::vector<uint8_t> patch_sides_;
  std::vector<uint8_t> patch_skinned_;
  std::vector<uint8_t> point_sides_;
  std::vector<std::array<float, 2>> points_;  // from the line
  std::vector<uint32_t> found_;
};

}  // namespace marrow
