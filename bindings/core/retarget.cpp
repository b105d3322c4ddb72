#include "cozyclay/to_take.h"
#include "model/match_joints.h"
#include "retarget/anatomical_plan.h"
#include "retarget/to_target.h"
#include "values.h"

namespace marrow::js {
namespace {

Value new_foot_tracks(const Pair<Flags>& tracks) {
  return new_object({{"left", new_array(tracks[0])}, {"right", new_array(tracks[1])}});
}

Value new_corrections(const Corrections& made) {
  return new_object({{"count", made.count}, {"maxMetres", made.largest}});
}

Value new_worst(const WorstFrames& worst) {
  const auto frame = [](const WorstFrame& each) {
    return new_object({{"frame", each.frame}, {"metres", each.metres}});
  };
  return new_object({{"shift", frame(worst.shift)},
                     {"depth", frame(worst.depth)},
                     {"gap", frame(worst.gap)},
                     {"slide", frame(worst.slide)},
                     {"overlap", frame(worst.overlap)}});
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
                     {"bodyLifts", new_corrections(report.floor.body)},
                     {"worst", new_worst(report.worst)}});
}

Value new_hints(const SourceHints& hints) {
  return new_object({{"metresPerUnit", new_optional_number(hints.metres_per_unit)},
                     {"up", hints.up ? new_vec3(*hints.up) : Value()},
                     {"facing", hints.facing ? new_vec3(*hints.facing) : Value()},
                     {"floorHeight", new_optional_number(hints.floor_height)},
                     {"roles", new_array(hints.roles)}});
}

Value new_search(const HumanoidSearch& search, const Warnings& warnings) {
  const Value result = new_object(
      {{"missingRoles", new_strings(search.missing_roles)}, {"warnings", new_warnings(warnings)}});
  if (!search.body) return result;
  std::array<int32_t, kRoles> roles{};
  for (size_t role = 0; role < kRoles; ++role)
    roles[role] = search.is_stand_in(search.body->role(role)) ? kNoJoint : search.body->role(role);
  result.set("body", new_object({{"roles", new_array(roles)},
                                 {"spine", new_array(search.body->spine)},
                                 {"neck", new_array(search.body->neck)},
                                 {"person", search.certainty.person},
                                 {"confidences", new_array(search.certainty.roles)},
                                 {"reasons", new_array(search.certainty.reasons)}}));
  return result;
}

Value new_analysis(const ClipAnalysis& analysis) {
  const Affine to_world = analysis.to_world(analysis.metres_per_unit);
  return new_object({{"search", new_search(analysis.humanoid, analysis.warnings)},
                     {"metresPerUnit", analysis.metres_per_unit},
                     {"up", new_vec3(analysis.up)},
                     {"restUp", new_vec3(analysis.rest_up)},
                     {"facing", new_vec3(analysis.facing)},
                     {"floorHeight", analysis.floor_height},
                     {"restPose", static_cast<int>(analysis.frames.rest_pose)},
                     {"toWorld", new_matrices({&to_world, 1})}});
}

Value new_result(const Stance& stance, const CleanupReport& report, const ClipAnalysis& source) {
  return new_object({{"stance", new_foot_tracks(stance.support)},
                     {"contact", new_foot_tracks(stance.contact)},
                     {"report", new_report(report)},
                     {"source", new_analysis(source)}});
}

Value analyse_clip(Value clip, Value hints) {
  return new_analysis(analyse(read_world_clip(clip), read_hints(hints)));
}

Value analyse_target(Value value) {
  const Target target = read_target(value);
  return new_search(target.humanoid, target.warnings);
}

Value scene_space(Value clip, Value hints) {
  return new_hints(with_scene_space(read_world_clip(clip), read_hints(hints)));
}

Value measure_target(Value value) {
  const Target target = read_target(value);
  const Affine to_world = target_to_world(target);
  return new_object({{"toWorld", new_matrices({&to_world, 1})},
                     {"legLength", target.frames.leg_length},
                     {"restPose", static_cast<int>(target.frames.rest_pose)}});
}

Value convert_to_take(Value clip, Value hints, int cleanup) {
  const TakeConversion made =
      clip_to_take(read_world_clip(clip), Cleanup(cleanup), read_hints(hints));
  const Value result = new_result(made.stance, made.report, made.source);
  result.set("take", new_take(made.take));
  result.set("warnings", new_warnings(made.warnings));
  return result;
}

Value retarget_clip(Value clip_value, Value hints, Value target_value, int cleanup,
                    bool keeps_own) {
  const Clip clip = read_world_clip(clip_value);
  const ClipAnalysis analysis = analyse(clip, read_hints(hints));
  const Target target = read_target(target_value);
  const Clip given = keeps_own ? read_clip(clip_value) : Clip();
  const JointMatch match = keeps_own ? match_joints(given, read_bones(target_value).skeleton())
                                     : JointMatch{.fit = Fit::kUnproven};
  const bool is_own = match.fit == Fit::kSame;
  Retargeted made = retarget(clip, analysis, target, is_own ? Cleanup::kNone : Cleanup(cleanup));
  if (is_own) keep_own_clip(given, analysis.humanoid.require("motion"), match.nodes, target, made);
  const Value result = new_result(made.conversion.stance, made.conversion.report, analysis);
  result.set("clip", new_clip(made.conversion.clip));
  result.set("space", new_hints(made.space));
  result.set("warnings", new_warnings(made.warnings));
  result.set("bones", new_array(made.bones));
  result.set("target", new_search(target.humanoid, target.warnings));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(retarget) {
  expose<analyse_clip>("analyseClip");
  expose<scene_space>("sceneSpace");
  expose<measure_target>("measureTarget");
  expose<analyse_target>("analyseTarget");
  expose<convert_to_take>("clipToTake");
  expose<retarget_clip>("retarget");
}

}  // namespace marrow::js
