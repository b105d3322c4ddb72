#include "edit/cycle.h"
#include "edit/loop.h"
#include "edit/mirror.h"
#include "edit/retime.h"
#include "edit/travel.h"
#include "model/glitches.h"
#include "values.h"

namespace marrow::js {
namespace {

Sampling read_sampling(Value raw) {
  return {number(raw, "ratio"), retimed_frame_count(1, number(raw, "count")), number(raw, "start")};
}

Value resample_clip(Value clip, Value sampling, double fps) {
  return new_clip(resample(read_clip(clip), read_sampling(sampling), fps));
}

Value resample_other(Value rows, size_t width, Value sampling) {
  return new_array(resample_rows(read_array<double>(rows), width, read_sampling(sampling)));
}

Value fade_clips(Value from, Value to) {
  return new_clip(cross_fade(read_clip(from), read_clip(to)));
}

template <void (*Edit)(Clip&, const SourceHints&)>
Value edited(Value value, Value hints) {
  Clip clip = read_clip(value);
  Edit(clip, read_hints(hints));
  return new_clip(clip);
}

Value cycle_of(Value clip, Value hints) {
  const Cycle cycle = find_cycle(read_clip(clip), read_hints(hints));
  return new_object({{"first", cycle.first}, {"last", cycle.last}});
}

Value close_other(Value value, size_t width) {
  std::vector<double> rows = read_array<double>(value);
  close_rows(rows, width);
  return new_array(rows);
}

Value in_place(Value value, Value hints) {
  Clip clip = read_clip(value);
  const TakenTravel travel = take_travel(clip, read_hints(hints));
  return new_object({{"clip", new_clip(clip)},
                     {"travel", new_array(travel.path)},
                     {"speed", travel.metres_per_second}});
}

int32_t find_pelvis(Value clip, Value hints) {
  return pelvis_of(read_clip(clip), read_hints(hints));
}

Value with_parent(Value value, int32_t joint, Value name) {
  Clip clip = read_clip(value);
  insert_parent(clip, joint, read_string(name));
  return new_clip(clip);
}

Value with_moved_root(Value value, Value hints, int32_t root) {
  Clip clip = read_clip(value);
  move_root(clip, read_hints(hints), root);
  return new_clip(clip);
}

Value glitch_frames(Value clip) {
  const std::vector<size_t> frames = find_glitches(read_world_clip(clip));
  return new_array(std::vector<uint32_t>(frames.begin(), frames.end()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(edits) {
  expose<resample_clip>("resampleClip");
  expose<resample_other>("resampleRows");
  expose<fade_clips>("crossFade");
  expose<edited<mirror>>("mirrorClip");
  expose<cycle_of>("findCycle");
  expose<edited<close_loop>>("closeLoop");
  expose<close_other>("closeRows");
  expose<in_place>("takeTravel");
  expose<find_pelvis>("findPelvis");
  expose<with_parent>("insertParent");
  expose<with_moved_root>("moveRoot");
  expose<glitch_frames>("findGlitches");
}

}  // namespace marrow::js
