#include "retarget/convert.h"

#include "cleanup/ground_line.h"
#include "cleanup/occlusion.h"
#include "cleanup/one_euro.h"
#include "cleanup/reseat.h"
#include "cleanup/smoothing.h"
#include "cleanup/spins.h"
#include "retarget/transfer.h"

namespace marrow {
namespace {

void filter(SourceMotion& motion, const Humanoid& roles, double fps, CleanupReport& report) {
  const auto for_tracks = [&](const std::vector<int32_t>& joints, auto stage) {
    for (const int32_t joint : joints) {
      if (joint == kNoJoint) continue;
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

Stance ground(LowerBody& body, const Track& source_soles, double fps, CleanupReport& report) {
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

}  // namespace

Conversion convert(const Clip& source, const TransferPlan& plan, Cleanup cleanup, double fps) {
  Conversion result;
  SourceMotion motion = source_motion(source, plan);
  if (cleanup == Cleanup::kVideo) filter(motion, plan.source_roles, fps, result.report);
  LowerBody body = transfer_lower_body(motion, plan);
  result.stance = cleanup == Cleanup::kNone
                      ? detect_stance(body, fps)
                      : ground(body, sole_heights(source, motion, plan), fps, result.report);
  result.clip = transfer(motion, body, plan, source.frame_time);
  return result;
}

}  // namespace marrow
