#pragma once

#include <vector>

#include "render/samples.h"
#include "render/subject.h"

namespace marrow::render {

/// Subjects as the key light sees them. The map's units are its own pixels, on all three axes.
class ShadowMap {
 public:
  /// Their surfaces and materials are up to date.
  void draw(Subjects subjects, F32x4 to_light);

  /// From the world to x, y and the height toward the light.
  [[nodiscard]] const simd::Matrix& to_map() const { return to_map_; }
  [[nodiscard]] const Rect& window() const { return samples_.window(); }

  /// How much of the light reaches a place on the map, from 0 to 1, with a soft edge.
  [[nodiscard]] float light_at(F32x4 place) const;

  /// The same for a point of a subject, which must not shade itself.
  [[nodiscard]] float light_on(F32x4 point, F32x4 normal) const;

 private:
  simd::Matrix to_map_{};
  std::vector<Corner> corners_;
  Samples samples_;
};

}  // namespace marrow::render
