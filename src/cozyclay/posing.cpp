#include "cozyclay/posing.h"

#include <algorithm>

#include "cozyclay/posing_offsets.h"

namespace marrow {
namespace {

using cskel27::kJointCount;

constexpr double kMinLength = 1e-6;

/// A bone scale compares the performer with cskel27, so it is re-based on the rig's own bone.
/// The girdle is not: a character's shoulders are its own shape.
double stretch(const CozyClayPosing& posing, std::span<const float> bone_scale, size_t j) {
  if (bone_scale.empty()) return 1;
  const PosedJoint& joint = posing.joints[j];
  const bool as_it_stands =
      joint.girdle || joint.canonical_length <= kMinLength || joint.rig_length <= kMinLength;
  return bone_scale[j] * (as_it_stands ? 1 : joint.canonical_length / joint.rig_length);
}

}  // namespace

std::array<Vec3, kJointCount> bone_offsets(const CozyClayPosing& posing,
                                           std::span<const float> bone_scale) {
  std::array<Vec3, kJointCount> offsets;
  std::array<Vec3, kJointCount> grown;
  for (size_t j = 0; j < kJointCount; ++j) {
    const PosedJoint& joint = posing.joints[j];
    offsets[j] = joint.offset;
    if (bone_scale.empty()) continue;
    grown[j] = joint.parent == kNoJoint
                   ? Vec3(joint.neutral - Vec3(0, posing.neutral_min_y, 0))
                   : Vec3(grown[joint.parent] +
                          (joint.neutral - posing.joints[joint.parent].neutral) * bone_scale[j]);
    offsets[j] = joint.bind_position - posing.scale * grown[j];
  }
  return offsets;
}

size_t CozyClayPosing::driven_count() const {
  return kJointCount - std::ranges::count(joints, kNoJoint, &PosedJoint::bone);
}

std::span<const BoneMove> pose_bones(const CozyClayPosing& posing, const TakeFrame& frame,
                                     BoneMoves& out) {
  const std::array<Vec3, kJointCount> offsets = bone_offsets(posing, frame.bone_scale);
  std::array<Mat3, kJointCount> turns;
  std::array<Affine, kJointCount> worlds;
  size_t count = 0;
  for (size_t j = 0; j < kJointCount; ++j) {
    const PosedJoint& joint = posing.joints[j];
    turns[j] = load_mat3(frame.rot_mats + j * 9);
    if (joint.parent != kNoJoint) turns[j] = turns[joint.parent] * turns[j];
    if (joint.bone == kNoJoint) continue;

    const Affine parent = joint.chain_parent == kNoJoint
                              ? joint.parent_bind_world
                              : worlds[joint.chain_parent] * joint.chain_relative;
    worlds[j].linear() =
        turns[j] * joint.bind_rotation.toRotationMatrix() * joint.bind_scale.asDiagonal();
    if (joint.rotation_only) {
      worlds[j].translation() =
          parent * (joint.bind_local_position * stretch(posing, frame.bone_scale, j));
    } else {
      worlds[j].translation() =
          posing.scale * (load_vec3(frame.posed_joints + j * 3) - frame.anchor) +
          turns[j] * offsets[j];
    }
    const Trs local = decompose(inverse(parent) * worlds[j]);
    out[count++] = {joint.bone, local.translation, local.rotation};
  }
  for (const StretchedLeaf& leaf : posing.leaves()) {
    out[count++] = {leaf.bone, leaf.local_position * stretch(posing, frame.bone_scale, leaf.joint),
                    leaf.local_rotation};
  }
  return std::span(out).first(count);
}

}  // namespace marrow
