#include "retarget/target.h"

#include <algorithm>

#include "base/rotation.h"
#include "model/cskel27.h"
#include "retarget/carriers.h"

namespace marrow {
namespace {

// Shares of a leg: the most and the usual that a sole lies below the foot's lowest joint.
constexpr double kMaxSoleDepth = 0.3;
constexpr double kUsualSoleDepth = 0.03;

/// In the frames of `world_rotations`, which have no scale.
std::vector<Box3> world_sized(std::vector<Box3> boxes, const Target& target) {
  for (size_t bone = 0; bone < boxes.size(); ++bone) {
    if (boxes[bone].isEmpty()) continue;
    const auto sized = [&](const Vec3& corner) {
      return rotate(target.world_rotations[bone].conjugate(),
                    target.rest_worlds[bone].linear() * corner);
    };
    boxes[bone] = Box3(sized(boxes[bone].min())).extend(sized(boxes[bone].max()));
  }
  return boxes;
}

void add_joint(Target& target, const StandIn& stand_in) {
  const Affine above = target.rest_worlds[stand_in.parent];
  const Quat turn = target.world_rotations[stand_in.parent];
  Vec3 offset = inverse(above).linear() * rotate(turn, stand_in.offset);
  if (!offset.allFinite()) offset.setZero();
  target.skeleton.names.emplace_back();
  target.skeleton.parents.push_back(stand_in.parent);
  target.skeleton.set_rest(target.skeleton.size() - 1, {offset});
  target.rest_rotations.push_back(Quat::Identity());
  target.rest_worlds.push_back(multiply(above, compose({offset})));
  target.world_rotations.push_back(turn);
}

Vec3 up_of(const Target& target) { return rotate(standing_axes(target), Vec3::UnitY()); }

double ankle_level(const Target& target) {
  const int32_t foot = target.humanoid.require("character").sides[0].foot;
  return up_of(target).dot(target.rest_worlds[foot].translation());
}

}  // namespace

Target prepare_target(const Bones& bones, std::optional<double> sole_height, RoleOverrides roles,
                      bool with_carriers) {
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
  target.boxes = world_sized(bones.boxes, target);
  Figure figure(skeleton, rest, {rest}, target.boxes);
  target.humanoid = detect_humanoid(figure, roles, "character", target.warnings);
  if (!target.humanoid.body) return target;
  for (const StandIn& each : target.humanoid.stand_ins) add_joint(target, each);
  target.frames = measure_body(figure, *target.humanoid.body, Subject::kCharacter);
  if (with_carriers) target.carriers = find_carriers(figure, *target.humanoid.body);
  return target;
}

void hold_still(Target& target, std::span<const int32_t> bones) {
  if (!target.humanoid.body) return;
  const auto is_held = [&](int32_t bone) { return std::ranges::count(bones, bone) > 0; };
  std::erase_if(target.humanoid.body->spine, is_held);
  std::erase_if(target.humanoid.body->neck, is_held);
}

Quat standing_axes(const Target& target) {
  const BodyFrames& frames = target.frames;
  return frames.rest_pose == RestPose::kDegenerate ? Quat::Identity() : frames.rest_axes;
}

double floor_of(const Target& target) {
  const double leg = target.frames.leg_length;
  const double lowest = ankle_level(target) - ankle_rise(target.frames);
  const auto plausible = [&](double sole) {
    return sole < lowest + 0.02 * leg && sole > lowest - kMaxSoleDepth * leg;
  };
  if (target.sole_height && up_of(target).y() > 0.99 && plausible(*target.sole_height))
    return *target.sole_height;
  return plausible(0) ? 0 : lowest - kUsualSoleDepth * leg;
}

double ankle_height(const Target& target) { return ankle_level(target) - floor_of(target); }

const Target& cskel27_target() {
  static const Target kTarget = [] {
    const Skeleton& skeleton = cskel27::skeleton();
    return prepare_target({skeleton.names, skeleton.parents, skeleton.rest_locals()}, 0, {});
  }();
  return kTarget;
}

}  // namespace marrow
