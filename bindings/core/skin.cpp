#include <algorithm>

#include "core/skin_resource.h"
#include "values.h"

namespace marrow::js {
namespace {

Value matrices_view(Address address) {
  return view(std::span(resource_at<SkinResource>(address).matrices));
}

Value chunk_view(Address address) {
  return view(std::span(resource_at<SkinResource>(address).chunk));
}

void pose_skin(Address address, bool with_normals) {
  resource_at<SkinResource>(address).pose(with_normals);
}

void fill_chunk(Address address, size_t first_vertex, bool normals) {
  auto& resource = resource_at<SkinResource>(address);
  const Skin& skin = resource.skin();
  const size_t vertices =
      std::min(SkinResource::kChunkVertices, skin.vertex_count() - first_vertex);
  const std::span<float> out = std::span(resource.chunk).first(vertices * 3);
  if (normals) {
    skin.write_normals(first_vertex, out);
  } else {
    resource.write_positions(first_vertex, out);
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(skin) {
  expose<matrices_view>("skinMatrices");
  expose<chunk_view>("skinChunk");
  expose<pose_skin>("poseSkin");
  expose<fill_chunk>("fillSkinChunk");
}

}  // namespace marrow::js
