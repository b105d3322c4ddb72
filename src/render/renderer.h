#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/plate.h"
#include "render/projector.h"
#include "render/shading.h"
#include "render/shot.h"

namespace marrow::render {

/// What a picture needs of a shot. Each level includes those before it.
enum class Detail : uint8_t { kNothing, kCoverage, kFaces, kNormals };

/// Draws subjects in one setting. It keeps what it can until a pose or the camera changes.
class Renderer {
 public:
  Renderer(std::shared_ptr<Subject> subject, Setting setting);

  /// Its own is the first.
  [[nodiscard]] Subjects subjects() const { return subjects_; }
  void set_others(Subjects others);
  void set_setting(Setting setting);
  void look_through(const View& view);
  [[nodiscard]] const View& view() const { return *view_; }

  Shot shot(Detail detail);
  const Plate& plate();
  /// The plate, the shadows and the lit subjects, as RGB.
  void draw(Colouring colouring, std::span<uint8_t> image);

 private:
  void notice_poses();
  void hide_behind_stage();

  std::vector<std::shared_ptr<Subject>> subjects_;
  std::vector<uint64_t> poses_;  // the count of each subject's moves, as it was drawn
  Setting setting_;
  std::optional<View> view_;
  Bytes sky_;  // RGB, at the view's size
  std::optional<Plate> plate_;
  Projector projector_;
  Samples samples_;
  ShadowMap shadow_;
  Detail drawn_ = Detail::kNothing;
  bool has_shadow_ = false;
};

}  // namespace marrow::render
