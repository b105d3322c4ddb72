#include "retarget/anatomical_plan.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "retarget/target_puppet.h"
#include "retarget/twist_bones.h"

namespace marrow {
namespace {

constexpr double kWorkingLegMetres = 0.868209;  // cskel27's

/// Spreads a chain of any length over another. Both run from a joint that they share.
void drive_chain(std::vector<int32_t> from, int32_t source_base, std::span<const int32_t> to,
                 size_t target_steps, std::vector<Drive>& drives) {
  from.insert(from.begin(), source_base);
  for (size_t i = 0; i < to.size(); ++i) {
    const double place =
        static_cast<double>((i + 1) * (from.size() - 1)) / static_cast<double>(target_steps);
    const auto before = static_cast<size_t>(place);
    drives[to[i]] = {from[before], from[std::min(before + 1, from.size() - 1)],
                     place - std::floor(place)};
  }
}

std::vector<Drive> drives_for(const Humanoid& source, const Humanoid& body, const Target& target) {
  std::vector<Drive> drives(target.skeleton.size());
  drive_chain(source.spine, source.hips, body.spine, body.spine.size(), drives);
  std::vector<int32_t> neck = source.neck;
  if (source.head != kNoJoint) neck.push_back(source.head);
  drive_chain(neck, source.chest(), body.neck, body.neck.size() + 1, drives);
  for (size_t role = 0; role < kRoles; ++role) {
    if (body.role(role) != kNoJoint) drives[body.role(role)] = {source.role(role)};
  }
  for (size_t j = 0; j < drives.size(); ++j)
    drives[j].alignment = target.frames.anatomical[j].conjugate();
  return drives;
}

std::array<CollarShape, 2> scaled(std::array<CollarShape, 2> collars, double scale) {
  for (CollarShape& each : collars) each = {each.shoulder * scale, each.bone * scale};
  return collars;
}

TargetPlan target_plan(const Target& target, const Humanoid& body, double to_working) {
  const BodyFrames& frames = target.frames;
  const Quat stand = standing_axes(target);
  const Vec3 up = rotate(stand, Vec3::UnitY());
  const double floor = floor_of(target);
  TargetPlan plan{body, target.skeleton, target.rest_rotations, target.rest_worlds,
                  compose({up * floor, stand, Vec3::Constant(1 / to_working)})};
  const auto bone = [&](int32_t from, int32_t to) -> Vec3 {
    const Quat frame = multiply(target.world_rotations[from], frames.anatomical[from]);
    return rotate(frame.conjugate(),
                  target.rest_worlds[to].translation() - target.rest_worlds[from].translation()) *
           to_working;
  };
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = body.sides[s];
    plan.legs[s] = {bone(body.hips, side.upper_leg), bone(side.upper_leg, side.lower_leg),
                    bone(side.lower_leg, side.foot), frames.balls[s] * to_working};
    for (const LimbKind kind : {kArm, kLeg})
      plan.is_stiff[s][kind] = target.humanoid.is_stand_in(side.limb(kind)[kLower]);
  }
  plan.collars = scaled(frames.collars, to_working);
  plan.travel_point = (plan.legs[0].hip + plan.legs[1].hip) / 2;
  plan.ankle_rise = ankle_height(target) * to_working;
  plan.toe_rise = plan.ankle_rise + plan.legs[0].toe.y();
  return plan;
}

}  // namespace

TargetPlan standing_plan(const Target& target) {
  return target_plan(target, target.humanoid.require("character"),
                     kWorkingLegMetres / target.frames.leg_length);
}

Affine target_to_world(const Target& target) {
  Trs standing = decompose(standing_plan(target).from_working);
  standing.scale = Vec3::Ones();
  return inverse(compose(standing));
}

TransferPlan anatomical_plan(const ClipAnalysis& source, const Target& target, Cleanup cleanup) {
  const Humanoid& from = source.humanoid.require("motion");
  const Humanoid& to = target.humanoid.require("character");
  const double scale = kWorkingLegMetres / source.frames.leg_length;
  TransferPlan plan{
      .source = {from,
                 cleanup == Cleanup::kVideo ? source.to_level_world(scale) : source.to_world(scale),
                 {from.sides[0].upper_leg, from.sides[1].upper_leg},
                 source.frames.anatomical,
                 {source.frames.balls[0] * scale, source.frames.balls[1] * scale},
                 ankle_rise(source.frames) * scale,
                 source.frames.limbs_are_rolled,
                 scaled(source.frames.collars, scale),
                 source.humanoid.stand_ins},
      .target = standing_plan(target),
      .drives = drives_for(from, to, target),
      .scale = scale};
  for (size_t s = 0; s < 2; ++s) {
    if (to.sides[s].shoulder != kNoJoint)
      plan.drives[to.sides[s].shoulder].from = collar_track(plan.source, s);
  }
  if (cleanup > Cleanup::kFeet) plan_twists(target, plan);
  if (cleanup != Cleanup::kNone) plan.puppet = puppet_of(target, plan);
  return plan;
}

void warn_of_uneven_floor(const ClipAnalysis& source, Cleanup cleanup, Warnings& warnings) {
  if (!source.uneven_floor || cleanup == Cleanup::kVideo) return;
  const double metres =
      source.uneven_floor->rise * source.frames.leg_length * source.metres_per_unit;
  warnings.push_back(
      {"uneven-floor",
       join({"the floor ", source.uneven_floor->normal ? "slopes" : "drifts or slopes", " by ",
             std::round(100 * metres),
             " cm under the walk. Unless it climbs, --cleanup video levels it."})});
}

}  // namespace marrow
