#include "retarget/to_take.h"
#include "values.h"

namespace marrow::js {
namespace {

Value new_foot_tracks(const Pair<Flags>& tracks) {
  return new_object({{"left", new_array(tracks[0])}, {"right", new_array(tracks[1])}});
}

Value new_corrections(const Corrections& made) {
  return new_object({{"count", made.count}, {"maxMetres", made.largest}});
}

Value new_report(const CleanupReport& report) {
  const Value jumps = new_list();
  for (const Run jump : report.jumps) {
    jumps.push(new_object({{"firstFrame", jump.begin}, {"frameCount", jump.length()}}));
  }
  return new_object({{"spinFrames", report.spin_frames},
                     {"filteredJoints", report.filtered_joints},
                     {"reseatMaxMetres", report.reseat_max},
                     {"levelMaxMetres", report.level_max},
                     {"jumps", jumps},
                     {"bridgedFrames", report.bridged_frames},
                     {"footLocks", new_corrections(report.lock_pulls)},
                     {"floorShiftMetres", report.floor_shift},
                     {"legLifts", new_corrections(report.floor.legs)},
                     {"bodyLifts", new_corrections(report.floor.body)}});
}

Value convert_to_take(Value clip, int cleanup) {
  const TakeConversion result = clip_to_take(read_clip(clip), Cleanup(cleanup));
  return new_object({{"take", new_take(result.take)},
                     {"stance", new_foot_tracks(result.stance.support)},
                     {"contact", new_foot_tracks(result.stance.contact)},
                     {"report", new_report(result.report)},
                     {"warnings", new_warnings(result.warnings)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(retarget) { expose<convert_to_take>("clipToTake"); }

}  // namespace marrow::js
