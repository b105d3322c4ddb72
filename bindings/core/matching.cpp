#include "bind.h"
#include "track_values.h"

namespace marrow::js {

EMSCRIPTEN_BINDINGS(matching) {
  expose<skeleton_of_bones>("skeletonOfBones");
  expose<match_clip>("matchJoints");
}

}  // namespace marrow::js
