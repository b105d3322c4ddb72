#include "cozyclay/take_archive.h"
#include "import/bvh_clip.h"
#include "model/glitches.h"
#include "values.h"

namespace marrow::js {
namespace {

/// `rule` is a PositionRule, or negative to detect it.
Value read_bvh(Value file, bool repair, int rule) {
  // Each step frees what the one before it held.
  BvhClip result = [&] {
    const BvhFile table = parse_bvh(as_text(InputFile(file).bytes()), repair);
    return clip_from_bvh(table, rule < 0 ? std::nullopt : std::optional(PositionRule(rule)));
  }();
  if (repair) repair_glitches(result.clip, result.warnings);
  return new_object({{"clip", new_clip(result.clip)},
                     {"positionRule", static_cast<double>(result.position_rule)},
                     {"warnings", new_warnings(result.warnings)}});
}

Value repair_clip(Value value) {
  Clip clip = read_clip(value);
  Warnings warnings;
  repair_glitches(clip, warnings);
  return new_object({{"clip", new_clip(clip)}, {"warnings", new_warnings(warnings)}});
}

Value read_take_file(Value bytes) {
  Warnings warnings;
  const Take take = read_take(InputFile(bytes).bytes(), warnings);
  return new_object({{"take", new_take(take)}, {"warnings", new_warnings(warnings)}});
}

Value write_take_file(Value take) { return new_array(write_take(read_take_value(take))); }

}  // namespace

EMSCRIPTEN_BINDINGS(import) {
  expose<read_bvh>("readBvh");
  expose<repair_clip>("repairGlitches");
  expose<read_take_file>("readTake");
  expose<write_take_file>("writeTake");
}

}  // namespace marrow::js
