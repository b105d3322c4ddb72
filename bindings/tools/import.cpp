#include "import/clip_bvh.h"
#include "values.h"

namespace marrow::js {
namespace {

Value bvh_text(Value clip) { return new_string(write_bvh(bvh_from_clip(read_clip(clip)))); }

}  // namespace

EMSCRIPTEN_BINDINGS(import) { expose<bvh_text>("writeBvh"); }

}  // namespace marrow::js
