#include "cozyclay/loaded_fbx.h"
#include "cozyclay/rig_archive.h"
#include "values.h"

namespace marrow::js {
namespace {

Value read_archive(Value bytes) {
  return new_character(read_rig_archive(InputFile(bytes).bytes()));
}

Value write_archive(Value character, Value model, Value source) {
  return new_array(
      write_rig_archive(read_character(character), {read_string(model), read_string(source)}));
}

Value as_loaded(Value character, bool splits_corners) {
  return new_character(as_cozyclay_loads(read_character(character), splits_corners));
}

}  // namespace

EMSCRIPTEN_BINDINGS(rig) {
  expose<read_archive>("readRigArchive");
  expose<as_loaded>("asCozyClayLoads");
  expose<write_archive>("writeRigArchive");
}

}  // namespace marrow::js
