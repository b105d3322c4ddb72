#include "cozyclay/transfer_preset.h"

#include <algorithm>

#include "base/error.h"
#include "model/cskel27.h"
#include "retarget/target.h"

namespace marrow {
namespace {

constexpr double kMinLegLength = 1e-4;
constexpr double kUnitWithoutLegs = 0.01;

/// Mixamo has one spine joint fewer, and no hand ends.
std::string studio_name(size_t joint) {
  const bool borrows = joint == cskel27::kSpine3 || joint == cskel27::kLeftHandEnd ||
                       joint == cskel27::kRightHandEnd;
  return join({"mixamorig:", cskel27::kNames[borrows ? cskel27::kParents[joint] : joint]});
}

int32_t find_source(const Skeleton& source, size_t joint) {
  const auto found = std::ranges::find(source.names, studio_name(joint));
  return found == source.names.end() ? kNoJoint
                                     : static_cast<int32_t>(found - source.names.begin());
}

double left_leg_length(const Skeleton& skeleton, const Humanoid& roles) {
  const BodySide& left = roles.sides[0];
  return skeleton.offsets[left.lower_leg].norm() + skeleton.offsets[left.foot].norm();
}

/// The source's joints in the roles of the cskel27 joints that copy them.
Humanoid source_roles(Humanoid roles, const std::vector<Drive>& drives) {
  for (size_t role = 0; role < kRoles; ++role) {
    if (roles.role(role) != kNoJoint) roles.role(role) = drives[roles.role(role)].from;
  }
  roles.spine.pop_back();
  for (int32_t& joint : roles.spine) joint = drives[joint].from;
  for (int32_t& joint : roles.neck) joint = drives[joint].from;
  return roles;
}

}  // namespace

bool has_studio_names(const Skeleton& source) {
  for (size_t j = 0; j < cskel27::kJointCount; ++j) {
    if (find_source(source, j) == kNoJoint) return false;
  }
  return true;
}

TransferPlan studio_plan(const Skeleton& source) {
  const Target& target = cskel27_target();
  TransferPlan plan{.target = {target.humanoid.require("CozyClay"), target.skeleton,
                               target.rest_rotations, target.rest_worlds}};
  for (size_t j = 0; j < cskel27::kJointCount; ++j) {
    plan.drives.push_back({find_source(source, j)});
    if (plan.drives.back().from == kNoJoint) {
      fail("bvh-missing-joint", {"the skeleton has no joint ", studio_name(j), "."});
    }
  }
  const Humanoid& roles = plan.source.roles = source_roles(plan.target.roles, plan.drives);
  const double source_leg = left_leg_length(source, roles);
  plan.scale = source_leg > kMinLegLength
                   ? left_leg_length(target.skeleton, plan.target.roles) / source_leg
                   : kUnitWithoutLegs;
  plan.source.to_working = compose({.scale = Vec3::Constant(plan.scale)});
  plan.source.travel_joints = {roles.hips, roles.hips};
  const std::vector<Vec3>& offsets = target.skeleton.offsets;
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = plan.target.roles.sides[s];
    plan.target.legs[s] = {offsets[side.upper_leg], offsets[side.lower_leg], offsets[side.foot],
                           offsets[side.toes]};
    plan.source.balls[s] = source.offsets[roles.sides[s].toes] * plan.scale;
  }
  return plan;
}

}  // namespace marrow
