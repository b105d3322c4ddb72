#include "grad/mesh_selection.h"

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/limits.h"
#include "mesh/weld.h"

namespace marrow::grad {
namespace {

template <class T>
void append_row(std::vector<T>& to, const std::vector<T>& from, size_t row, size_t width) {
  const auto values = std::span(from).subspan(row * width, width);
  to.insert(to.end(), values.begin(), values.end());
}

void append_vertex(SkinnedMesh& to, const SkinnedMesh& from, size_t vertex) {
  append_row(to.positions, from.positions, vertex, 3);
  append_row(to.skin_indices, from.skin_indices, vertex, from.influences);
  append_row(to.skin_weights, from.skin_weights, vertex, from.influences);
}

void normalise_weights(std::span<float> weights, size_t vertex) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) fail("bad-skin-weights", {"vertex ", vertex, " has no weight on any bone."});
  for (float& weight : weights) weight = static_cast<float>(weight / total);
}

}  // namespace

SkinnedMesh select_vertices(const SkinnedMesh& mesh, std::span<const double> indices) {
  check_limit(indices.size(), limits::kVertices, "the length of vertexIndices");
  SkinnedMesh selection{.influences = mesh.influences};
  for (size_t i = 0; i < indices.size(); ++i) {
    const double index = indices[i];
    if (index != std::floor(index) || index < 0 || index >= mesh.vertex_count()) {
      fail("bad-argument", {"vertexIndices[", i, "] is ", index, ", which is none of the mesh's ",
                            mesh.vertex_count(), " vertices."});
    }
    append_vertex(selection, mesh, static_cast<size_t>(index));
  }
  return selection;
}

WeldedSurface weld_surface(const SkinnedMesh& mesh) {
  const size_t face_count = mesh.faces.size() / 3;
  check_limit(face_count, limits::kFaces, "the face count");
  Welding welding = weld(mesh.vertex_count(), 3, [&](size_t vertex, std::span<uint32_t> key) {
    for (size_t i = 0; i < key.size(); ++i) key[i] = weld_word(mesh.positions[vertex * 3 + i]);
  });
  WeldedSurface surface{.sources = std::move(welding.firsts)};
  for (const uint32_t vertex : surface.sources) {
    append_row(surface.positions, mesh.positions, vertex, 3);
  }
  for (size_t i = 0; i < mesh.faces.size(); i += 3) {
    const uint32_t a = welding.group_of[mesh.faces[i]];
    const uint32_t b = welding.group_of[mesh.faces[i + 1]];
    const uint32_t c = welding.group_of[mesh.faces[i + 2]];
    if (a != b && b != c && c != a) surface.faces.insert(surface.faces.end(), {a, b, c});
  }
  return surface;
}

TrackerMesh keep_faces(const SkinnedMesh& mesh, const WeldedSurface& surface,
                       std::span<const uint32_t> faces) {
  Welding used =
      weld(faces.size(), 1, [&](size_t i, std::span<uint32_t> key) { key[0] = faces[i]; });
  TrackerMesh result{{.faces = std::move(used.group_of), .influences = mesh.influences}};
  for (const uint32_t corner : used.firsts) {
    const uint32_t vertex = surface.sources.at(faces[corner]);
    result.sources.push_back(vertex);
    append_vertex(result.mesh, mesh, vertex);
    normalise_weights(std::span(result.mesh.skin_weights).last(mesh.influences), vertex);
  }
  return result;
}

}  // namespace marrow::grad
