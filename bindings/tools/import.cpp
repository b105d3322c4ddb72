#include "import/clip_bvh.h"
#include "import/motion_archive.h"
#include "values.h"

namespace marrow::js {
namespace {

Value bvh_text(Value clip) { return new_string(write_bvh(bvh_from_clip(read_clip(clip)))); }

Value read_motion(Value bytes) {
  const ArchivedMotion motion = read_motion_archive(InputFile(bytes).bytes());
  return new_object({{"format", new_string(motion.format)},
                     {"skeleton", new_string(motion.skeleton)},
                     {"clip", new_clip(motion.clip)},
                     {"take", motion.take ? new_take(*motion.take) : Value()},
                     {"betas", motion.betas.empty() ? Value() : new_array(motion.betas)},
                     {"gender", motion.gender.empty() ? Value() : new_string(motion.gender)},
                     {"fromKimodo", new_boolean(motion.from_kimodo)},
                     {"warnings", new_warnings(motion.warnings)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(import) {
  expose<bvh_text>("writeBvh");
  expose<read_motion>("readMotionArchive");
}

}  // namespace marrow::js
