#include "base/limits.h"
#include "grad/mesh_selection.h"
#include "values.h"

namespace marrow::js {
namespace {

/// A mesh while JavaScript simplifies its welded faces.
struct WeldedResource : Resource {
  SkinnedMesh mesh;
  grad::WeldedSurface surface;
};

Address weld_mesh(Value mesh) {
  auto welded = std::make_unique<WeldedResource>();
  welded->mesh = read_mesh(mesh);
  check_mesh(welded->mesh, limits::kJoints);
  welded->surface = grad::weld_surface(welded->mesh);
  return adopt(std::move(welded));
}

Value welded_surface(Address address) {
  const grad::WeldedSurface& surface = resource_at<WeldedResource>(address).surface;
  return new_object(
      {{"positions", new_array(surface.positions)}, {"faces", new_array(surface.faces)}});
}

Value keep_welded_faces(Address address, Value faces) {
  const auto& welded = resource_at<WeldedResource>(address);
  const auto [mesh, sources] =
      grad::keep_faces(welded.mesh, welded.surface, read_array<uint32_t>(faces));
  return new_object({{"sourceVertices", new_array(sources)},
                     {"positions", new_array(mesh.positions)},
                     {"faces", new_array(mesh.faces)},
                     {"influences", mesh.influences},
                     {"skinIndices", new_array(mesh.skin_indices)},
                     {"skinWeights", new_array(mesh.skin_weights)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(tracker_mesh) {
  expose<weld_mesh>("weldMesh");
  expose<welded_surface>("weldedSurface");
  expose<keep_welded_faces>("keepFaces");
}

}  // namespace marrow::js
