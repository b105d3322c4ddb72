#pragma once

#include <vector>

#include "fbx/materials.h"
#include "model/skinned_mesh.h"

namespace marrow::fbx {

/// A mesh's polygons as triangles. A control point becomes one vertex for each different normal,
/// uv and colour at its corners, and none if no face uses it.
struct Geometry {
  SkinnedMesh mesh;  // with no weights yet
  std::vector<uint32_t> face_materials;
  /// Each control point's first vertex, and then the vertex count.
  std::vector<uint32_t> first_vertices;

  [[nodiscard]] size_t point_count() const { return first_vertices.size() - 1; }
};

/// The materials are those of `model`.
Geometry read_geometry(const Document& document, const Object& geometry, const Object& model,
                       MaterialList& materials);

}  // namespace marrow::fbx
