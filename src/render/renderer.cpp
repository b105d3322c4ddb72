#include "render/renderer.h"

#include <utility>

namespace marrow::render {

Renderer::Renderer(std::shared_ptr<Subject> subject, Setting setting)
    : subjects_{std::move(subject)}, setting_(std::move(setting)) {}

void Renderer::set_others(Subjects others) {
  subjects_.resize(1);
  subjects_.insert(subjects_.end(), others.begin(), others.end());
  poses_.clear();
}

void Renderer::set_setting(Setting setting) {
  setting_ = std::move(setting);
  sky_.clear();
  plate_.reset();
  poses_.clear();
}

void Renderer::look_through(const View& view) {
  if (view_ && (view.width != view_->width || view.height != view_->height)) sky_.clear();
  view_ = view;
  plate_.reset();
  drawn_ = Detail::kNothing;
}

void Renderer::notice_poses() {
  const auto moves = [](const std::shared_ptr<Subject>& each) { return each->surface.moves(); };
  if (std::ranges::equal(poses_, subjects_, {}, {}, moves)) return;
  drawn_ = Detail::kNothing;
  has_shadow_ = false;
  poses_.resize(subjects_.size());
  std::ranges::transform(subjects_, poses_.begin(), moves);
}

void Renderer::hide_behind_stage() {
  const Rect window = samples_.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      F32x4& closeness = samples_.closeness(x, y);
      if (lane_bits(closeness > 0) == 0) continue;
      const F32x4 stage = setting_.stage.trace(*view_, Stage::rays(*view_, x, y)).closeness;
      closeness = closeness >= stage ? closeness : splat(0);
    }
  }
}

Shot Renderer::shot(Detail detail) {
  notice_poses();
  for (const auto& subject : subjects_) {
    subject->surface.update(detail == Detail::kNormals);
    subject->materials.load(subject->surface, false);
  }
  const Detail needed = std::min(detail, Detail::kFaces);
  if (drawn_ < needed) {
    drawn_ = Detail::kNothing;
    projector_.draw(subjects_, *view_, needed == Detail::kFaces, samples_);
    if (!setting_.stage.is_empty()) hide_behind_stage();
    drawn_ = needed;
  }
  return {subjects_, setting_.stage, *view_, samples_};
}

const Plate& Renderer::plate() {
  if (sky_.empty()) sky_ = setting_.sky->covering(view_->width, view_->height);
  if (!plate_) plate_.emplace(setting_, *view_, sky_);
  return *plate_;
}

void Renderer::draw(Colouring colouring, std::span<uint8_t> image) {
  const Lights& lights = setting_.lights;
  const Shot lit = shot(lights.is_flat() ? Detail::kFaces : Detail::kNormals);
  for (const auto& subject : subjects_)
    subject->materials.load(subject->surface, colouring == Colouring::kMaterials);
  if (!has_shadow_) shadow_.draw(lights.is_flat() ? Subjects() : subjects_, lights.to_key());
  has_shadow_ = true;
  plate().draw(*view_, shadow_, image);
  shade(lit, lights, shadow_, colouring, image);
}

}  // namespace marrow::render
