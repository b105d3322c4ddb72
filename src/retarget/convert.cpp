#include "retarget/convert.h"

#include "base/error.h"
#include "base/limits.h"
#include "cleanup/ground_line.h"
#include "cleanup/occlusion.h"
#include "cleanup/one_euro.h"
#include "cleanup/reseat.h"
#include "cleanup/smoothing.h"
#include "cleanup/spins.h"
#include "humanoid/clip_analysis.h"
#include "model/glitches.h"
#include "retarget/transfer.h"

namespace marrow {
namespace {

void filter(SourceMotion& motion, const Humanoid& roles, double fps, CleanupReport& report) {
  const auto for_tracks = [&](const std::vector<int32_t>& joints, auto stage) {
    for (const int32_t joint : joints) {
      if (joint == kNoJoint || motion.rotations[joint].empty()) continue;
      stage(motion.rotations[joint]);
      ++report.filtered_joints;
    }
  };
  const auto torso = [&](std::span<Quat> track) { smooth_rotations(track, kTorsoSmoothing, fps); };
  const auto leg = [&](std::span<Quat> track) { smooth_rotations(track, kLegSmoothing, fps); };
  const auto arm = [&](std::span<Quat> track) { one_euro_filter(track, fps); };

  report.spin_frames = repair_spins(motion.rotations, roles.hips, fps);
  for_tracks({roles.hips, roles.head}, torso);
  for_tracks(roles.spine, torso);
  for_tracks(roles.neck, torso);
  for (const BodySide& side : roles.sides) {
    for_tracks({side.upper_leg, side.lower_leg, side.foot, side.toes}, leg);
    for_tracks({side.shoulder, side.upper_arm, side.lower_arm, side.hand}, arm);
  }
  smooth_travel(motion.travel, fps);
}

Stance ground_video(LowerBody& body, const SourceFeet& feet, double fps, CleanupReport& report) {
  Track source_soles(body.frames());
  for (size_t f = 0; f < body.frames(); ++f)
    source_soles[f] = std::min(feet[0][f].sole, feet[1][f].sole);
  report.reseat_max = reseat_soles(body, source_soles);
  Stance stance = detect_stance(body, fps);
  const GroundLine line = ground_line(body, stance.support, fps);
  report.jumps = line.jumps;
  report.level_max = level(body, line.heights);
  const double planted_height = planted_ankle_height(body, stance.contact);
  for (size_t side = 0; side < 2; ++side) {
    const Flags seen = stance.contact[side];
    Flags& held = stance.contact[side];
    report.bridged_frames +=
        bridge_occlusions(held, ankles_of(body.legs[side]), planted_height, fps);
    lock_foot(body.legs[side], seen, held, fps, report.lock_pulls);
  }
  report.floor_shift = settle_on_floor(body);
  report.floor = keep_above_floor(body, fps);
  return stance;
}

Stance keep_planted(LowerBody& body, const SourceFeet& feet, Cleanup cleanup, double fps,
                    CleanupReport& report) {
  const Pair<Track> planted{planted_weights(feet[0], fps), planted_weights(feet[1], fps)};
  if (cleanup == Cleanup::kFeet) {
    const PlantingReport made = plant_feet(body, feet, planted, fps);
    report = {.reseat_max = made.reseat_max,
              .level_max = made.level_max,
              .lock_pulls = made.pulls,
              .floor = {.legs = made.lifts}};
  }
  return stance_from(planted);
}

Conversion convert_frames(const Clip& source, const TransferPlan& plan, Cleanup cleanup,
                          double fps) {
  Conversion result;
  SourceMotion motion = source_motion(source, plan);
  if (cleanup == Cleanup::kVideo) filter(motion, plan.source.roles, fps, result.report);
  const SourceFeet feet = pose_source(source, motion, plan);
  LowerBody body = transfer_lower_body(motion, plan);
  result.stance = cleanup == Cleanup::kVideo
                      ? ground_video(body, feet, fps, result.report)
                      : keep_planted(body, feet, cleanup, fps, result.report);
  result.clip = transfer(motion, body, plan, source.frame_time);
  return result;
}

/// Clean-up sees the glitches bridged, so that they cannot spread. Unless it filters, they are
/// then put back as they were.
Conversion convert_round_glitches(const Clip& source, const TransferPlan& plan, Cleanup cleanup,
                                  double fps) {
  const bool is_general = !plan.source.anatomical.empty();
  const std::vector<size_t> glitches =
      cleanup != Cleanup::kNone && is_general ? find_glitches(source) : std::vector<size_t>();
  if (glitches.empty()) return convert_frames(source, plan, cleanup, fps);
  Clip bridged = source;
  bridge_frames(bridged, glitches);
  Conversion result = convert_frames(bridged, plan, cleanup, fps);
  if (cleanup == Cleanup::kVideo) return result;
  const Clip plain = convert_frames(source, plan, Cleanup::kNone, fps).clip;
  for (const size_t frame : glitches) {
    std::ranges::copy(plain.rotations_at(frame),
                      &result.clip.rotations[frame * plain.skeleton.size()]);
    result.clip.translations[frame] = plain.translations[frame];
  }
  return result;
}

}  // namespace

Conversion convert(const Clip& source, const TransferPlan& plan, Cleanup cleanup, double fps) {
  if (cleanup == Cleanup::kVideo)
    check_limit(fps, limits::kFilterFps, "the rate for video clean-up");
  if (plan.source.stand_ins.empty()) return convert_round_glitches(source, plan, cleanup, fps);
  return convert_round_glitches(with_stand_ins(source, plan.source.stand_ins), plan, cleanup, fps);
}

}  // namespace marrow
