#include "rig/assemble.h"

#include "values.h"

namespace marrow::js {
namespace {

Value assemble(Value nodes, Value meshes, double root_scale) {
  std::vector<SceneMesh> scene(length_of(meshes));
  for (size_t i = 0; i < scene.size(); ++i) {
    const Value mesh = meshes.at(i);
    scene[i] = {read_string(mesh["name"]), read_mesh(mesh), read_array<int32_t>(mesh["nodes"]),
                read_matrices(mesh["bindInverses"])};
  }
  return new_character(assemble_character(read_bones(nodes), std::move(scene), root_scale));
}

}  // namespace

EMSCRIPTEN_BINDINGS(assemble) { expose<assemble>("assembleCharacter"); }

}  // namespace marrow::js
