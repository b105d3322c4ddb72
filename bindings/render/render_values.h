#pragma once

#include "render/labels.h"
#include "render/renderer.h"
#include "render/visibility.h"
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
  RendererResource(std::shared_ptr<render::Subject> subject, render::Setting setting)
      : renderer(std::move(subject), std::move(setting)) {}

  [[nodiscard]] render::Surface& surface() const { return renderer.subjects()[0]->surface; }

  render::Renderer renderer;
  std::optional<render::View> next_view;  // to which flow leads
  std::vector<uint8_t> bytes;             // the picture on its way out
  std::vector<float> floats;
  std::vector<SupportFinder> finders;
};

render::Setting read_setting(Value setting);
/// Gives the subject of a surface its colours and materials.
std::shared_ptr<render::Subject> dressed(render::Surface surface, std::vector<uint8_t> parts,
                                         Value look, render::Finish finish);

inline RendererResource& renderer_at(Address address) {
  return resource_at<RendererResource>(address);
}

}  // namespace marrow::js
