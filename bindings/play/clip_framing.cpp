#include "play/clip_framing.h"

#include "values.h"

namespace marrow::js {
namespace {

Value clip_support(Value character_value, Value placement, Value clip_value, Value bones,
                   Value view) {
  const Character character = read_character(character_value);
  check_character(character);
  const Clip clip = read_clip(clip_value);
  const std::vector<int32_t> bone_of_joint = read_array<int32_t>(bones);
  BoneWorlds poser(character.bones, clip, bone_of_joint, read_matrices(placement)[0]);
  SupportFinder finder(read_mat3(view["R"]), {number(view, "kx"), number(view, "ky")});
  add_clip(finder, character, poser, clip.frame_count);
  return new_array(std::span(finder.support().data(), Support::SizeAtCompileTime));
}

}  // namespace

EMSCRIPTEN_BINDINGS(clip_framing) { expose<clip_support>("clipSupport"); }

}  // namespace marrow::js
