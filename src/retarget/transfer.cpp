#include "retarget/transfer.h"

namespace marrow {

LowerBody transfer_lower_body(const SourceMotion& motion, const TransferPlan& plan) {
  LowerBody body{.root = motion.travel};
  const std::vector<Vec3>& offsets = plan.target.offsets;
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = plan.target_roles.sides[s];
    body.legs[s].resize(body.frames());
    for (size_t f = 0; f < body.frames(); ++f) {
      const auto rotation = [&](int32_t j) { return motion.rotations[plan.source_of[j]][f]; };
      LegPose& leg = body.legs[s][f];
      leg.thigh = rotation(side.upper_leg);
      leg.shin = rotation(side.lower_leg);
      leg.hip = body.root[f] + rotation(plan.target_roles.hips) * offsets[side.upper_leg];
      leg.knee = leg.hip + leg.thigh * offsets[side.lower_leg];
      leg.ankle = leg.knee + leg.shin * offsets[side.foot];
      leg.toe = leg.ankle + rotation(side.foot) * offsets[side.toes];
    }
  }
  return body;
}

Clip transfer(const SourceMotion& motion, const LowerBody& body, const TransferPlan& plan,
              double frame_time) {
  const size_t joints = plan.target.size();
  Clip clip{.skeleton = plan.target,
            .frame_count = body.frames(),
            .frame_time = frame_time,
            .rotations = std::vector<Quat>(body.frames() * joints),
            .translated_joints = {plan.target_roles.hips},
            .translations = body.root};
  std::vector<Quat> world(joints);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    for (size_t j = 0; j < joints; ++j) world[j] = motion.rotations[plan.source_of[j]][f];
    for (size_t s = 0; s < 2; ++s) {
      world[plan.target_roles.sides[s].upper_leg] = body.legs[s][f].thigh;
      world[plan.target_roles.sides[s].lower_leg] = body.legs[s][f].shin;
    }
    for (size_t j = 0; j < joints; ++j) {
      const int32_t parent = plan.target.parents[j];
      clip.rotations[f * joints + j] =
          parent == kNoJoint ? world[j] : world[parent].conjugate() * world[j];
    }
  }
  return clip;
}

}  // namespace marrow
