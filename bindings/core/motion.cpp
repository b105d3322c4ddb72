#include "cozyclay/take_edits.h"
#include "edit/retime.h"
#include "model/rest_pose.h"
#include "values.h"

namespace marrow::js {
namespace {

Value clip_positions(Value clip) { return new_array(joint_positions(read_clip(clip))); }

Value retime_clip(Value clip, double fps) { return new_clip(retime(read_clip(clip), fps)); }

Value retime_track(Value rows, size_t width, double ratio) {
  return new_array(retime_rows(read_array<double>(rows), width, ratio));
}

Value world_axes(Value clip) { return new_clip(read_world_clip(clip)); }

Value select(Value clip, Value joints, Value placement) {
  return new_clip(select_joints(read_world_clip(clip), read_array<int32_t>(joints),
                                read_matrices(placement).at(0)));
}

Value retime_take(Value take, double fps) { return new_take(retime(read_take_value(take), fps)); }

Value place_take(Value take, Value placement) {
  Take placed = read_take_value(take);
  place(placed, read_placement(placement));
  return new_take(placed);
}

Value cskel27_skeleton() {
  const Skeleton& skeleton = cskel27::skeleton();
  return new_object({{"jointNames", new_strings(skeleton.names)},
                     {"parents", new_array(skeleton.parents)},
                     {"offsets", new_array(skeleton.offsets)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(motion) {
  expose<clip_positions>("jointPositions");
  expose<retime_clip>("retimeClip");
  expose<retime_track>("retimeRows");
  expose<world_axes>("withWorldAxes");
  expose<select>("selectJoints");
  expose<retime_take>("retimeTake");
  expose<place_take>("placeTake");
  expose<cskel27_skeleton>("cskel27");
}

}  // namespace marrow::js
