#include "model/rest_pose.h"
#include "play/foot_measures.h"
#include "retarget/anatomical_plan.h"
#include "values.h"

namespace marrow::js {
namespace {

Value measure_feet(Value target_value, Value clip_value, Value bone_values, Value contact) {
  const Target target = read_target(target_value);
  const Clip clip = read_clip(clip_value);
  FramePoser poser(read_bones(target_value), clip, read_array<int32_t>(bone_values),
                   target_to_world(target));
  const Value slide = new_object({});
  const Value penetration = new_object({});
  for (size_t side = 0; side < 2; ++side) {
    const char* name = side == 0 ? "left" : "right";
    const FootMeasures foot =
        measure_foot(target, side, poser, read_array<uint8_t>(contact[name]), clip.frame_time);
    slide.set(name, new_array(foot.slide));
    penetration.set(name, new_array(foot.penetration));
  }
  return new_object({{"slide", slide}, {"penetration", penetration}});
}

Value with_rest_frame(Value value, size_t frame) {
  Clip clip = read_clip(value);
  rest_at_frame(clip, frame);
  return new_clip(clip);
}

}  // namespace

EMSCRIPTEN_BINDINGS(retarget_aids) {
  expose<measure_feet>("measureFeet");
  expose<with_rest_frame>("withRestFrame");
}

}  // namespace marrow::js
