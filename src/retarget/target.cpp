#include "retarget/target.h"

#include <algorithm>

#include "base/rotation.h"
#include "humanoid/clip_analysis.h"
#include "model/cskel27.h"

namespace marrow {

Target prepare_target(const Bones& bones, std::optional<double> sole_height, RoleOverrides roles) {
  check_bones(bones);
  Target target{
      .skeleton = bones.skeleton(), .rest_worlds = bones.rest_worlds(), .sole_height = sole_height};
  const Skeleton& skeleton = target.skeleton;
  Pose rest;
  for (int32_t j = 0; j < std::ssize(skeleton.parents); ++j) {
    Quat local = skeleton.rest_rotations[j];
    if (skeleton.rest_scales[j].x() < 0) {
      local *= half_turn_about_x();
      target.mirrored.push_back(j);
    }
    target.rest_rotations.push_back(local);
    const int32_t parent = skeleton.parents[j];
    rest.rotations.push_back(parent == kNoJoint ? local : rest.rotations[parent] * local);
    rest.positions.emplace_back(target.rest_worlds[j].translation());
  }
  target.world_rotations = rest.rotations;
  const Figure figure(skeleton, rest, {rest});
  target.humanoid = detect_humanoid(figure, roles, target.warnings);
  if (target.humanoid.body)
    target.frames = measure_body(figure, *target.humanoid.body, Subject::kCharacter);
  warn_if_on_all_fours(target.frames, "character", target.warnings);
  return target;
}

void hold_still(Target& target, std::span<const int32_t> bones) {
  if (!target.humanoid.body) return;
  const auto is_held = [&](int32_t bone) { return std::ranges::count(bones, bone) > 0; };
  std::erase_if(target.humanoid.body->spine, is_held);
  std::erase_if(target.humanoid.body->neck, is_held);
}

const Target& cskel27_target() {
  static const Target kTarget = [] {
    const Skeleton& skeleton = cskel27::skeleton();
    return prepare_target({skeleton.names, skeleton.parents, skeleton.rest_locals()}, 0, {});
  }();
  return kTarget;
}

}  // namespace marrow
