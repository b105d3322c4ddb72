#include "retarget/studio_preset.h"

#include "base/error.h"
#include "humanoid/mixamo.h"
#include "skeleton/cskel27.h"

namespace marrow {
namespace {

constexpr double kMinLegLength = 1e-4;
constexpr double kCentimetre = 0.01;
constexpr double kMinRestCosine = 0.96;  // about 16 degrees

/// Mixamo has one spine joint fewer, and no hand ends.
size_t stand_in_for(size_t joint) {
  const bool borrows = joint == cskel27::kSpine3 || joint == cskel27::kLeftHandEnd ||
                       joint == cskel27::kRightHandEnd;
  return borrows ? cskel27::kParents[joint] : joint;
}

double leg_length(const Skeleton& skeleton, const Humanoid& roles) {
  const BodySide& left = roles.sides[0];
  return skeleton.offsets[left.lower_leg].norm() + skeleton.offsets[left.foot].norm();
}

}  // namespace

TransferPlan studio_plan(const Skeleton& source) {
  TransferPlan plan{.source_roles = mixamo_humanoid(source.names),
                    .target_roles = mixamo_humanoid(cskel27::skeleton().names),
                    .target = cskel27::skeleton()};
  for (size_t j = 0; j < cskel27::kJointCount; ++j) {
    const std::string_view name = cskel27::kNames[stand_in_for(j)];
    plan.source_of.push_back(find_mixamo_bone(source.names, name));
    if (plan.source_of.back() == kNoJoint) {
      fail("bvh-missing-joint", {"the skeleton has no joint mixamorig:", name,
                                 ". Conversion to a take needs Mixamo's joint names."});
    }
  }
  plan.travel_joint = plan.source_roles.hips;
  const double source_leg = leg_length(source, plan.source_roles);
  plan.scale = source_leg > kMinLegLength ? leg_length(plan.target, plan.target_roles) / source_leg
                                          : kCentimetre;
  return plan;
}

bool rests_like_cskel27(const Skeleton& source, const Humanoid& roles) {
  std::vector<Vec3> rest = source.offsets;
  for (size_t j = 0; j < rest.size(); ++j) {
    if (source.parents[j] != kNoJoint) rest[j] += rest[source.parents[j]];
  }
  const auto points = [&](int32_t from, int32_t to, const Vec3& direction) {
    return (rest[to] - rest[from]).normalized().dot(direction) >= kMinRestCosine;
  };
  bool alike = points(roles.hips, roles.head, Vec3::UnitY());
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = roles.sides[s];
    alike = alike && points(side.upper_arm, side.hand, Vec3(s == 0 ? 1 : -1, 0, 0)) &&
            points(side.upper_leg, side.foot, -Vec3::UnitY());
  }
  return alike;
}

}  // namespace marrow
