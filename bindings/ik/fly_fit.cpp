#include "fly_values.h"
#include "ik/fly/clip_poses.h"
#include "ik/fly/envelope.h"
#include "ik/fly/fitting.h"
#include "ik/fly/plan.h"
#include "ik_values.h"
#include "values.h"

namespace marrow::js {
namespace {

struct FittingResource : Resource {
  explicit FittingResource(fly::Fitting started) : fitting(std::move(started)) {}

  fly::Fitting fitting;
};

Value plan_fly(Value model, Value recording, bool free_body, bool mirror_lengths) {
  Warnings warnings;
  const ik::BodyPlan plan =
      fly::plan_recording(read_fly_model(model), read_recording(recording).tracks,
                          {free_body, mirror_lengths}, warnings);
  return new_object(
      {{"json", new_string(ik::write_body_plan(plan))}, {"warnings", new_warnings(warnings)}});
}

fly::Limb read_fly_limb(Value limb) {
  return {read_array<uint32_t>(limb["points"]), read_array<uint32_t>(limb["dofs"]),
          limb["isPlaced"].is_true()};
}

fly::PlanNotes read_plan_notes(Value notes) {
  return {{read_mat3(notes["rotation"]), number(notes, "scale"), read_vec3(notes["translation"])},
          read_array<int32_t>(notes["jointPoints"]),
          read_each(notes["limbs"], read_fly_limb),
          read_array<uint32_t>(notes["approximatePoints"])};
}

Value new_fitted(const fly::FittedRecording& fit, std::span<const uint8_t> converged) {
  return new_object({{"angles", new_array(fit.poses.angles)},
                     {"rootPositions", new_array(fit.poses.root_positions)},
                     {"rootRotations", new_array(fit.poses.root_rotations)},
                     {"modelPoints", new_array(fit.model_points)},
                     {"distances", new_array(fit.distances)},
                     {"frameResiduals", new_array(fit.frame_residuals)},
                     {"residual", fit.residual},
                     {"converged", new_array(converged)},
                     {"warnings", new_warnings(fit.warnings)}});
}

Address start_fitting(Value plan, Value notes, Value recording, Value options) {
  return adopt(std::make_unique<FittingResource>(
      fly::Fitting(read_plan(plan), read_plan_notes(notes), read_recording(recording),
                   read_solver_options(options))));
}

void advance_fitting(Address address, size_t frames) {
  resource_at<FittingResource>(address).fitting.advance(frames);
}

Value finish_fitting(Address address) {
  fly::Fitting& fitting = resource_at<FittingResource>(address).fitting;
  return new_fitted(fitting.finish(), fitting.converged());
}

Value score_clip(Value plan_file, Value notes, Value recording, Value clip) {
  const ik::BodyPlan plan = read_plan(plan_file);
  return new_fitted(fly::score_poses(plan, read_plan_notes(notes), read_recording(recording).tracks,
                                     fly::poses_of_clip(plan, read_world_clip(clip))),
                    {});
}

Value table_envelope(Value table, size_t columns, size_t buckets) {
  return new_array(fly::envelope(read_array<double>(table), columns, buckets));
}

}  // namespace

EMSCRIPTEN_BINDINGS(fly_fit) {
  expose<plan_fly>("planFly");
  expose<start_fitting>("startFitting");
  expose<advance_fitting>("advanceFitting");
  expose<finish_fitting>("finishFitting");
  expose<score_clip>("scoreClip");
  expose<table_envelope>("envelope");
}

}  // namespace marrow::js
