#include "mannequin/mannequin.h"

#include "import/clip_bvh.h"
#include "values.h"

namespace marrow::js {
namespace {

Value new_mannequin() { return new_character(mannequin()); }

Value sample_walk_text() { return new_string(write_bvh(bvh_from_clip(sample_walk()))); }

}  // namespace

EMSCRIPTEN_BINDINGS(mannequin) {
  expose<new_mannequin>("mannequin");
  expose<sample_walk_text>("sampleWalkBvh");
}

}  // namespace marrow::js
