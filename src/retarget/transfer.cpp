#include "retarget/transfer.h"

#include <algorithm>

#include "base/rotation.h"
#include "limbs/aim.h"

namespace marrow {
namespace {

Quat driven_frame(const SourceMotion& motion, const Drive& drive, size_t frame) {
  const Quat& from = motion.rotations[drive.from][frame];
  return drive.share == 0 ? from : slerp(from, motion.rotations[drive.toward][frame], drive.share);
}

void add_translations(std::span<const Vec3> root, const TargetPlan& target, Clip& clip) {
  clip.translated_joints = {target.roles.hips};
  const int32_t parent = target.skeleton.parents[target.roles.hips];
  const Affine to_local = parent == kNoJoint
                              ? target.from_working
                              : multiply(inverse(target.rest_worlds[parent]), target.from_working);
  clip.translations.resize(root.size());
  for (size_t f = 0; f < root.size(); ++f) clip.translations[f] = to_local * root[f];
}

}  // namespace

LowerBody transfer_lower_body(const SourceMotion& motion, const TransferPlan& plan) {
  const TargetPlan& target = plan.target;
  LowerBody body{
      motion.travel,
      {std::vector<LegPose>(motion.travel.size()), std::vector<LegPose>(motion.travel.size())}};
  // The same legs on a taller foot stand higher.
  const Vec3 lift(0, target.ankle_rise - plan.source.ankle_rise, 0);
  for (size_t f = 0; f < body.frames(); ++f) {
    const auto frame = [&](int32_t j) { return motion.rotations[plan.drives[j].from][f]; };
    body.root[f] += lift - rotate(frame(target.roles.hips), target.travel_point);
    for (size_t s = 0; s < 2; ++s) {
      const BodySide& side = target.roles.sides[s];
      const LegShape& shape = target.legs[s];
      LegPose& leg = body.legs[s][f];
      leg.thigh = frame(side.upper_leg);
      leg.shin = frame(side.lower_leg);
      leg.hip = body.root[f] + rotate(frame(target.roles.hips), shape.hip);
      leg.knee = leg.hip + rotate(leg.thigh, shape.knee);
      leg.ankle = leg.knee + rotate(leg.shin, shape.ankle);
      leg.toe = leg.ankle + rotate(frame(side.foot), shape.toe);
      leg.ankle_rise = target.ankle_rise;
      leg.toe_rise = target.toe_rise;
    }
  }
  return body;
}

std::vector<Quat> transfer(const SourceMotion& motion, const LowerBody& body,
                           const TransferPlan& plan) {
  const TargetPlan& target = plan.target;
  const size_t joints = target.skeleton.size();
  std::vector<Quat> worlds(body.frames() * joints);
  for (size_t f = 0; f < body.frames(); ++f) {
    const std::span world(&worlds[f * joints], joints);
    for (size_t j = 0; j < joints; ++j) {
      if (plan.drives[j].from != kNoJoint) world[j] = driven_frame(motion, plan.drives[j], f);
    }
    for (size_t s = 0; s < 2; ++s) {
      const LegPose& leg = body.legs[s][f];
      Quat& thigh = world[target.roles.sides[s].upper_leg] = leg.thigh;
      if (target.is_stiff[s][kLeg]) aim_bone(thigh, leg.ankle - leg.hip);
      world[target.roles.sides[s].lower_leg] = target.is_stiff[s][kLeg] ? thigh : leg.shin;
    }
    for (const TwistChain& chain : plan.twists) share_twist(chain, world);
    for (size_t j = 0; j < joints; ++j) {
      if (plan.drives[j].from != kNoJoint) world[j] = world[j] * plan.drives[j].alignment;
    }
  }
  return worlds;
}

Clip target_clip(std::vector<Quat> worlds, std::span<const Vec3> root, const TransferPlan& plan,
                 double frame_time) {
  const TargetPlan& target = plan.target;
  const size_t joints = target.skeleton.size();
  Clip clip{.skeleton = target.skeleton,
            .frame_count = root.size(),
            .frame_time = frame_time,
            .rotations = std::move(worlds)};
  add_translations(root, target, clip);
  // World rotations here are in the working space, where the target's own stands turned.
  const Quat origin = decompose(target.from_working).rotation.conjugate();
  std::vector<Quat> world(joints);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    for (size_t j = 0; j < joints; ++j) {
      const int32_t parent = target.skeleton.parents[j];
      const Quat& above = parent == kNoJoint ? origin : world[parent];
      Quat& local = clip.rotations[f * joints + j];
      if (plan.drives[j].from == kNoJoint) {
        local = target.rest_rotations[j];
        world[j] = multiply(above, local);
      } else {
        world[j] = local;
        local = above.conjugate() * world[j];
      }
      // Players that blend components need neighbours on the same side.
      if (f > 0 && local.dot(clip.rotations[(f - 1) * joints + j]) < 0) local.coeffs() *= -1;
    }
  }
  return clip;
}

}  // namespace marrow
