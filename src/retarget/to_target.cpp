#include "retarget/to_target.h"

#include <algorithm>

#include "base/rotation.h"
#include "retarget/anatomical_plan.h"

namespace marrow {
namespace {

/// Drops from the plan the joints that nothing moves, and returns those that are left.
std::vector<int32_t> keep_moving_joints(TransferPlan& plan) {
  TargetPlan& target = plan.target;
  std::vector<int32_t> kept;
  for (int32_t j = 0; j < std::ssize(plan.drives); ++j) {
    if (plan.drives[j].from != kNoJoint) kept.push_back(j);
  }
  kept = with_ancestors(target.skeleton.parents, kept);
  const auto renumber = [&](int32_t& joint) {
    const auto found = std::ranges::find(kept, joint);
    joint = found == kept.end() ? kNoJoint : static_cast<int32_t>(found - kept.begin());
  };
  const auto keep = [&](auto& values) {
    for (size_t i = 0; i < kept.size(); ++i) std::swap(values[i], values[kept[i]]);
    while (values.size() > kept.size()) values.pop_back();
  };
  keep(plan.drives);
  keep(target.skeleton.names);
  keep(target.skeleton.parents);
  keep(target.skeleton.offsets);
  keep(target.rest_rotations);
  keep(target.rest_worlds);
  for (int32_t& parent : target.skeleton.parents) renumber(parent);
  for (size_t role = 0; role < kRoles; ++role) renumber(target.roles.role(role));
  for (FootFollower& follower : target.followers) renumber(follower.joint);
  return kept;
}

}  // namespace

Retargeted retarget(const Clip& clip, const ClipAnalysis& analysis, const Target& target,
                    Cleanup cleanup) {
  TransferPlan plan = anatomical_plan(analysis, target);
  std::vector<int32_t> bones = keep_moving_joints(plan);
  Conversion conversion = convert(clip, plan, cleanup, 1 / clip.frame_time);
  std::vector<Quat>& rotations = conversion.clip.rotations;
  for (size_t j = 0; j < bones.size(); ++j) {
    if (std::ranges::count(target.mirrored, bones[j]) == 0) continue;
    for (size_t i = j; i < rotations.size(); i += bones.size()) {
      rotations[i] = multiply(rotations[i], half_turn_about_x().conjugate());
    }
  }
  return {std::move(conversion), std::move(bones)};
}

}  // namespace marrow
