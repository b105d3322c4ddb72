#include "ik/people/plan_clips.h"
#include "ik/people/skeleton_fit.h"
#include "ik_values.h"
#include "values.h"

namespace marrow::js {
namespace {

Value plan_from_skeleton(Value clip) {
  return new_string(ik::write_body_plan(ik::plan_from_skeleton(read_world_clip(clip))));
}

Value poses_to_clip(Value plan, Value poses, double frame_time) {
  return new_clip(ik::clip_from_poses(read_plan(plan), read_poses(poses), frame_time));
}

Value fit_skeleton(Value clip, Value keypoints, double frame_time, int lengths) {
  const Clip source = read_world_clip(clip);
  const Keypoints given(keypoints, source.skeleton.size());
  const ik::SkeletonFit fit =
      ik::fit_skeleton(source, given.all(), frame_time, static_cast<ik::BoneLengths>(lengths));
  return new_object({{"clip", new_clip(fit.clip)},
                     {"residuals", new_array(fit.residuals)},
                     {"scale", fit.scale}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(ik_people) {
  expose<plan_from_skeleton>("planFromSkeleton");
  expose<poses_to_clip>("posesToClip");
  expose<fit_skeleton>("fitSkeleton");
}

}  // namespace marrow::js
