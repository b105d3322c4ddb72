#include "base/error.h"
#include "ik/json.h"
#include "ik/people/plan_clips.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {
namespace {

// At the default neutral weight, a radian then costs as much as 0.3% of the reach, in any unit.
constexpr double kHingeWeightPerSquareReach = 0.01;
constexpr double kSlideWeight = 1e-3;
constexpr std::array kAxisNames{"x", "y", "z"};

/// The turn about the bone comes last, where it leaves the bone's direction alone.
std::vector<Dof> hinges_for(const std::string& name, const Vec3& bone, const Quat& neutral,
                            double weight) {
  int along = 0;
  bone.cwiseAbs().maxCoeff(&along);
  const std::array axes{(along + 1) % 3, (along + 2) % 3, along};
  const Mat3 m = neutral.toRotationMatrix();
  const auto [i, j, k] = axes;
  // The last angle makes up for whatever the first is, so this holds in gimbal lock too.
  const double first = std::atan2(-m(j, k), m(k, k));
  const Mat3 rest = Eigen::AngleAxisd(-first, Vec3::Unit(i)) * m;
  const std::array angles{first, std::atan2(rest(i, k), rest(k, k)),
                          std::atan2(rest(j, i), rest(j, j))};
  std::vector<Dof> dofs(3);
  for (size_t n = 0; n < dofs.size(); ++n) {
    dofs[n] = {.name = join({name, "-", kAxisNames[axes[n]]}),
               .axis = Vec3::Unit(axes[n]),
               .neutral = angles[n] + 0.0,  // never minus zero
               .weight = weight};
  }
  return dofs;
}

PlanJoint carrier_of(const PlanJoint& joint) {
  PlanJoint carrier{.name = joint.name + "-travel", .parent = std::max(joint.parent, 0)};
  for (int axis = 0; axis < 3; ++axis) {
    carrier.dofs.push_back({.name = join({carrier.name, "-", kAxisNames[axis]}),
                            .type = DofType::kSlide,
                            .axis = Vec3::Unit(axis),
                            .weight = kSlideWeight});
  }
  return carrier;
}

void keep_end_sites(const Skeleton& skeleton, BodyPlan& plan) {
  std::map<int32_t, Json> lists;
  for (const auto& [parent, offset] : skeleton.end_sites) {
    lists[parent].push_back(std::vector{offset.x(), offset.y(), offset.z()});
  }
  for (const auto& [joint, list] : lists) {
    plan.joints[joint].extensions[kEndSitesKey] = json_text(list);
  }
}

}  // namespace

BodyPlan plan_from_skeleton(const Clip& clip) {
  const SkeletonModel model = model_of(clip);
  const Skeleton& skeleton = model.skeleton;
  std::vector<std::optional<Vec3>> bones(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.parents[j] == kNoJoint) continue;
    std::optional<Vec3>& bone = bones[skeleton.parents[j]];
    if (!bone || skeleton.offsets[j].norm() > bone->norm()) bone = skeleton.offsets[j];
  }
  const double reach = reach_of(skeleton);
  BodyPlan plan;
  plan.joints.resize(skeleton.size());
  plan.joints[0].name = skeleton.names[0];
  for (size_t j = 1; j < skeleton.size(); ++j) {
    PlanJoint joint{skeleton.names[j], skeleton.parents[j], skeleton.offsets[j]};
    if (bones[j]) {
      joint.dofs = hinges_for(joint.name, *bones[j], model.neutral[j],
                              kHingeWeightPerSquareReach * reach * reach);
    }
    if (joint.parent == kNoJoint || model.travels[j]) {
      plan.joints.push_back(carrier_of(joint));
      joint.parent = static_cast<int32_t>(plan.joints.size() - 1);
    }
    plan.joints[j] = std::move(joint);
  }
  keep_end_sites(skeleton, plan);
  check_and_normalise(plan);
  return plan;
}

}  // namespace marrow::ik
