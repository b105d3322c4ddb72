#pragma once

#include <optional>

#include "camera/boxes.h"
#include "render/view.h"

namespace marrow::render {

/// Four points or directions, a lane each.
struct Quad {
  F32x4 x, y, z;
};

/// What stands still: the floor at y = 0 and the scene box. They are traced, not rasterised.
/// Neither can be seen from behind, as in CozyClay.
class Stage {
 public:
  /// What a ray meets. The box's six faces follow kBox, and the sky has a closeness of zero.
  static constexpr int32_t kSky = 0;
  static constexpr int32_t kFloor = 1;
  static constexpr int32_t kBox = 2;
  static constexpr int32_t kKinds = kBox + 6;

  struct Hits {
    F32x4 closeness;  // one over depth
    I32x4 kind;
  };

  Stage(bool has_floor, const std::optional<SceneBox>& box);

  /// The world directions through four places in the image. Each reaches depth 1.
  static Quad rays(const View& view, F32x4 u, F32x4 v);
  /// Through a pixel's samples.
  static Quad rays(const View& view, int32_t x, int32_t y);

  [[nodiscard]] Hits trace(const View& view, const Quad& rays) const;

  /// Which points have the box between them and a light in that direction.
  [[nodiscard]] I32x4 shades(const Quad& points, F32x4 to_light) const;

  [[nodiscard]] F32x4 normal(int32_t kind) const;
  [[nodiscard]] bool is_empty() const { return !has_floor_ && !has_box_; }
  [[nodiscard]] bool has_box() const { return has_box_; }

 private:
  bool has_floor_;
  bool has_box_;
  simd::Matrix to_cube_{};  // in which the box spans -1 to 1
  simd::Matrix box_axes_{};
};

}  // namespace marrow::render
