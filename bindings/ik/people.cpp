#include "ik/landmarks/humanml3d.h"
#include "ik/people/person_fit.h"
#include "ik/people/plan_clips.h"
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

/// It holds the function itself, since calling it may end the life of every Value.
struct ProgressCall {
  void operator()(size_t frames) const { function(frames); }
  emscripten::val function;
};

Value new_skeleton_fit(const ik::SkeletonFit& fit) {
  return new_object({{"clip", new_clip(fit.clip)},
                     {"residuals", new_array(fit.residuals)},
                     {"scale", fit.scale},
                     {"swappedFrames", new_array(fit.mended.swapped_frames)},
                     {"outlierFrames", new_array(fit.mended.outlier_frames)},
                     {"warnings", new_warnings(fit.mended.warnings())}});
}

Value fit_skeleton(Value clip, Value keypoints, double frame_time, int lengths, Value progress) {
  const Clip source = read_world_clip(clip);
  const Keypoints given(keypoints, source.skeleton.size());
  return new_skeleton_fit(ik::fit_skeleton(source, given.all(), frame_time,
                                           static_cast<ik::BoneLengths>(lengths),
                                           ProgressCall{progress.get()}));
}

Value list_layouts() {
  const Value list = new_list();
  for (const ik::Layout& layout : ik::layouts())
    list.push(
        new_object({{"name", new_string(layout.name)}, {"counts", new_array(layout.counts)}}));
  return list;
}

Value fit_person(Value raw, Value progress) {
  const std::optional<double> layout = optional_number(raw, "layout");
  const ik::Recording recording{
      count(raw, "frameCount"),
      read_array<Vec3>(raw["points"]),
      read_array<double>(raw["weights"]),
      read_strings(raw["names"]),
      layout ? &ik::layouts()[static_cast<size_t>(*layout)] : nullptr,
      optional_number(raw, "fps"),
      raw["up"].is_undefined() ? std::nullopt : std::optional(read_vec3(raw["up"]))};
  const ik::PersonFit person = ik::fit_person(recording, ProgressCall{progress.get()});
  return new_object({{"fit", new_skeleton_fit(person.fit)},
                     {"jointPoints", new_array(person.joint_points)},
                     {"layout", person.layout.empty() ? Value() : new_string(person.layout)},
                     {"turn", new_mat3(person.turn.toRotationMatrix())},
                     {"isGrounded", new_boolean(person.is_grounded)},
                     {"warnings", new_warnings(person.warnings)}});
}

Value joints_from_features(Value features) {
  return new_array(ik::joints_from_features(read_array<double>(features)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(ik_people) {
  expose<plan_from_skeleton>("planFromSkeleton");
  expose<poses_to_clip>("posesToClip");
  expose<fit_skeleton>("fitSkeleton");
  expose<list_layouts>("layouts");
  expose<fit_person>("fitPerson");
  expose<joints_from_features>("jointsFromFeatures");
}

}  // namespace marrow::js
