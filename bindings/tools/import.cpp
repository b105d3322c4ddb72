#include "cozyclay/take_motion.h"
#include "import/amass_write.h"
#include "import/clip_bvh.h"
#include "model/body_skeletons.h"
#include "values.h"

namespace marrow::js {
namespace {

Value bvh_text(Value clip) { return new_string(write_bvh(bvh_from_clip(read_world_clip(clip)))); }

Value read_motion(Value bytes, Value up) {
  const MotionOrTake motion = read_motion_archive(
      InputFile(bytes).bytes(), up.is_undefined() ? std::nullopt : std::optional(read_vec3(up)));
  return new_object({{"format", new_string(motion.format)},
                     {"skeleton", new_string(motion.skeleton)},
                     {"clip", new_clip(motion.clip)},
                     {"turn", motion.turn ? new_mat3(motion.turn->toRotationMatrix()) : Value()},
                     {"restVertices", new_optional_array(motion.rest_vertices)},
                     {"expressions", new_optional_array(motion.expressions)},
                     {"take", motion.take ? new_take(*motion.take) : Value()},
                     {"betas", new_optional_array(motion.betas)},
                     {"gender", motion.gender.empty() ? Value() : new_string(motion.gender)},
                     {"fromKimodo", new_boolean(motion.from_kimodo)},
                     {"warnings", new_warnings(motion.warnings)}});
}

Value smplx_bodies() {
  return new_object({{"skeleton", new_skeleton(mean_smplx_skeleton())},
                     {"meanPelvis", new_vec3(mean_smplx_pelvis())},
                     {"readPelvis", new_vec3(body_skeleton(BodySkeleton::kSmplx).offsets[0])}});
}

Value to_amass(Value clip, Value pelvis) {
  const AmassParameters parameters = amass_parameters(read_world_clip(clip), read_vec3(pelvis));
  return new_object(
      {{"poses", new_array(parameters.poses)}, {"trans", new_array(parameters.trans)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(import) {
  expose<bvh_text>("writeBvh");
  expose<read_motion>("readMotionArchive");
  expose<smplx_bodies>("smplxBodies");
  expose<to_amass>("amassParameters");
}

}  // namespace marrow::js
