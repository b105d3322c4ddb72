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
  std::vector<std::span<Quat>> arms;
  const auto arm = [&](std::span<Quat> track) { arms.push_back(track); };

  report.spin_frames = repair_spins(motion.rotations, roles.hips, fps);
  for_tracks({roles.hips, roles.head}, torso);
  for_tracks(roles.spine, torso);
  for_tracks(roles.neck, torso);
  for (const BodySide& side : roles.sides) {
    for_tracks({side.upper_leg, side.lower_leg, side.foot, side.toes}, leg);
    for_tracks({side.shoulder, side.upper_arm, side.lower_arm, side.hand}, arm);
  }
  one_euro_filter(arms, fps);
  smooth_travel(motion.travel, fps);
}

Stance ground_video(LowerBody& body, std::span<const Markers> performer, double fps,
                    CleanupReport& report) {
  Track source_soles(body.frames());
  for (size_t f = 0; f < body.frames(); ++f)
    source_soles[f] = std::min(sole_of(performer[f], 0), sole_of(performer[f], 1));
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

/// Makes the grounded body the performer, since its legs are better than the video's.
void follow_grounding(const LowerBody& body, std::span<Markers> performer) {
  for (size_t f = 0; f < body.frames(); ++f) {
    const Vec3 shift = (body.legs[0][f].hip + body.legs[1][f].hip) / 2 - performer[f][kSeat].at;
    for (Marker& marker : performer[f]) marker = {marker.at + shift, marker.underside + shift.y()};
    for (size_t s = 0; s < 2; ++s) {
      const LegPose& leg = body.legs[s][f];
      performer[f][part_of(s, kHeel)] = {leg.ankle, leg.ankle.y() - leg.ankle_rise};
      performer[f][part_of(s, kBall)] =
          performer[f][part_of(s, kToes)] = {leg.toe, leg.toe.y() - leg.toe_rise};
    }
  }
}

Conversion convert_frames(const Clip& source, const TransferPlan& plan, Cleanup cleanup,
                          double fps) {
  check_clip_size(source.frame_count, plan.drives.size(), source.frame_time);
  Conversion result;
  CleanupReport& report = result.report;
  const bool is_video = cleanup == Cleanup::kVideo;
  SourceMotion motion = source_motion(source, plan);
  if (is_video) filter(motion, plan.source.roles, fps, report);
  std::vector<Markers> performer = pose_source(source, motion, plan);
  LowerBody body = transfer_lower_body(motion, plan);
  if (is_video) result.stance = ground_video(body, performer, fps, report);
  std::vector<Quat> worlds = transfer(motion, body, plan);
  // CozyClay's own plan ends here.
  if (!plan.source.anatomical.empty()) {
    if (is_video) follow_grounding(body, performer);
    const bool feet_only = cleanup <= Cleanup::kFeet;
    const Touches touches = find_touches(performer, fps, feet_only);
    if (!is_video) result.stance = touches.stance();
    if (cleanup != Cleanup::kNone) {
      const SettleReport made =
          settle(plan.puppet, {worlds, body.root, fps}, performer, touches, feet_only);
      report.worst = made.worst;
      if (!is_video) report = {.lock_pulls = made.holds, .floor = made.lifts, .worst = made.worst};
    }
  }
  result.clip = target_clip(std::move(worlds), body.root, plan, source.frame_time);
  return result;
}

/// Clean-up sees the glitches bridged, so that they cannot spread. Unless it filters, they are
/// then put back, each cleaned up as a pose by itself.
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
  Clip& one = bridged;
  one.frame_count = 1;
  for (const size_t frame : glitches) {
    const auto copy_row = [&](const auto& from, auto& to) {
      const size_t width = from.size() / source.frame_count;
      to.assign(from.begin() + frame * width, from.begin() + (frame + 1) * width);
    };
    copy_row(source.rotations, one.rotations);
    copy_row(source.translations, one.translations);
    copy_row(source.scales, one.scales);
    const Clip made = convert_frames(one, plan, cleanup, fps).clip;
    std::ranges::copy(made.rotations, &result.clip.rotations[frame * made.skeleton.size()]);
    result.clip.translations[frame] = made.translations[0];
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
