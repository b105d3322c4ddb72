#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/plate.h"
#include "render/projector.h"
#include "render/shot.h"

namespace marrow::render {

/// What a picture needs of a shot. Each level includes those before it.
enum class Detail : uint8_t { kNothing, kCoverage, kFaces, kNormals };

/// Draws one surface on one stage. It keeps what it can until the pose or the camera changes.
class Renderer {
 public:
  Renderer(Surface surface, const Stage& stage, Rgb background);

  Surface& surface() { return surface_; }
  /// Call this after moving the surface.
  void forget_pose();
  void look_through(const View& view);
  [[nodiscard]] const View& view() const { return *view_; }

  Shot shot(Detail detail);
  const Plate& plate();
  /// The plate, the shadow and the lit surface, as RGB.
  void draw(std::span<const Rgb> vertex_colours, std::span<uint8_t> image);

 private:
  void hide_behind_stage();

  Surface surface_;
  Stage stage_;
  Rgb background_;
  std::optional<View> view_;
  std::optional<Plate> plate_;
  Projector projector_;
  Samples samples_;
  ShadowMap shadow_;
  Detail drawn_ = Detail::kNothing;
  bool has_shadow_ = false;
};

}  // namespace marrow::render
