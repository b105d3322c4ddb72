#include "fbx/write.h"
#include "fbx_values.h"

namespace marrow::js {
namespace {

Value write_fbx(Value value) {
  fbx::Export scene{.character = read_character(value["character"]),
                    .saved = read_skeleton(value["saved"], "bad-rig"),
                    .joints = read_array<int32_t>(value["joints"]),
                    .holder = static_cast<int32_t>(number(value, "holder")),
                    .is_z_up = value["zUp"].is_true()};
  for (size_t i = 0; i < length_of(value["materials"]); ++i)
    scene.materials.push_back(read_material(value["materials"].at(i)));
  for (size_t i = 0; i < length_of(value["images"]); ++i)
    scene.images.push_back(read_array<uint8_t>(value["images"].at(i)));
  for (size_t i = 0; i < length_of(value["takes"]); ++i)
    scene.takes.push_back(read_fbx_take(value["takes"].at(i)));
  return new_array(fbx::write_scene(scene));
}

}  // namespace

EMSCRIPTEN_BINDINGS(fbx_writer) { expose<write_fbx>("writeFbx"); }

}  // namespace marrow::js
