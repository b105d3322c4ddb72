#include "render/renderer.h"

#include <utility>

#include "render/shading.h"

namespace marrow::render {

Renderer::Renderer(Surface surface, const Stage& stage, Rgb background)
    : surface_(std::move(surface)), stage_(stage), background_(background) {}

void Renderer::forget_pose() {
  drawn_ = Detail::kNothing;
  has_shadow_ = false;
}

void Renderer::look_through(const View& view) {
  view_ = view;
  plate_.reset();
  drawn_ = Detail::kNothing;
}

void Renderer::hide_behind_stage() {
  const Rect window = samples_.window();
  for (int32_t y = window.top; y < window.bottom; ++y) {
    for (int32_t x = window.left; x < window.right; ++x) {
      F32x4& closeness = samples_.closeness(x, y);
      if (lane_bits(closeness > 0) == 0) continue;
      const F32x4 stage = stage_.trace(*view_, Stage::rays(*view_, x, y)).closeness;
      closeness = closeness >= stage ? closeness : splat(0);
    }
  }
}

Shot Renderer::shot(Detail detail) {
  surface_.update(detail == Detail::kNormals);
  const Detail needed = std::min(detail, Detail::kFaces);
  if (drawn_ < needed) {
    drawn_ = Detail::kNothing;
    projector_.draw(surface_, *view_, needed == Detail::kFaces, samples_);
    hide_behind_stage();
    drawn_ = needed;
  }
  return {surface_, stage_, *view_, samples_};
}

const Plate& Renderer::plate() {
  if (!plate_) plate_.emplace(stage_, *view_, background_);
  return *plate_;
}

void Renderer::draw(std::span<const Rgb> vertex_colours, std::span<uint8_t> image) {
  const Shot lit = shot(Detail::kNormals);
  if (!has_shadow_) shadow_.draw(surface_);
  has_shadow_ = true;
  plate().draw(*view_, shadow_, image);
  shade(lit, shadow_, vertex_colours, image);
}

}  // namespace marrow::render
