#include "play/foot_measures.h"
#include "retarget/rest_pose.h"
#include "values.h"

namespace marrow::js {
namespace {

Target target_on(const Bones& bones, Value target) {
  check_bones(bones);
  std::optional<double> sole_height;
  if (!target["soleHeight"].is_undefined()) sole_height = number(target, "soleHeight");
  return prepare_target({bones.names, bones.parents}, bones.rest_locals, sole_height,
                        read_array<int32_t>(target["roles"]));
}

Value measure_target(Value value) {
  const Target target = target_on(read_bones(value), value);
  const Affine to_world = target_to_world(target);
  return new_object(
      {{"toWorld", new_matrices({&to_world, 1})}, {"legLength", target.frames.leg_length}});
}

Value measure_feet(Value target_value, Value clip_value, Value bone_values, Value contact) {
  const Bones bones = read_bones(target_value);
  const Target target = target_on(bones, target_value);
  const Clip clip = read_clip(clip_value);
  const std::vector<int32_t> bone_of_joint = read_array<int32_t>(bone_values);
  BoneWorlds poser(bones, clip, bone_of_joint, target_to_world(target));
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
  expose<measure_target>("measureTarget");
  expose<measure_feet>("measureFeet");
  expose<with_rest_frame>("withRestFrame");
}

}  // namespace marrow::js
