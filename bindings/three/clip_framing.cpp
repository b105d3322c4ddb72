#include "camera/clip_framing.h"

#include "camera_values.h"
#include "values.h"

namespace marrow::js {
namespace {

Value clip_support(Value character_value, Value placement, Value clip_value, Value bones,
                   Value view) {
  const Character character = read_character(character_value);
  check_character(character);
  const Clip clip = read_clip(clip_value);
  FramePoser poser(character.bones, clip, read_array<int32_t>(bones), read_matrices(placement)[0]);
  SupportFinder finder = read_support_finder(view);
  add_clip(finder, character, poser, clip.frame_count);
  return new_support(finder);
}

}  // namespace

EMSCRIPTEN_BINDINGS(clip_framing) { expose<clip_support>("clipSupport"); }

}  // namespace marrow::js
