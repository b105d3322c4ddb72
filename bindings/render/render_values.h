#pragma once

#include "render/light.h"
#include "render/renderer.h"
#include "values.h"

namespace marrow::js {

template <>
struct Element<render::Rgb> {
  using Scalar = uint8_t;
};
template <>
struct Element<render::Rect> {
  using Scalar = int32_t;
};

struct RendererResource : Resource {
  RendererResource(render::Surface surface, const render::Stage& stage, render::Rgb background)
      : renderer(std::move(surface), stage, background) {}

  render::Renderer renderer;
  std::vector<uint8_t> parts;
  std::vector<render::Rgb> shaded_colours;
  std::vector<render::Rgb> skin_colours;
  std::vector<uint8_t> bytes;  // the picture on its way out
  std::vector<float> depths;
  std::vector<SupportFinder> finders;
};

inline RendererResource& renderer_at(Address address) {
  return resource_at<RendererResource>(address);
}

}  // namespace marrow::js
