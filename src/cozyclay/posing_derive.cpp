#include <algorithm>

#include "base/error.h"
#include "cozyclay/posing.h"
#include "humanoid/mixamo.h"

namespace marrow {
namespace {

using namespace cskel27;

constexpr double kMinLegHeight = 1e-6;

/// Mixamo's three spine bones follow cskel27's upper three. Wrists and thumbs are left alone,
/// because takes and rigs disagree on which way a palm faces.
std::string_view bone_driven_by(size_t joint) {
  if (joint >= kSpine1 && joint <= kSpine3) return kNames[joint - 1];
  const bool in_hand = (joint >= kRightHand && joint <= kRightHandThumb1) ||
                       (joint >= kLeftHand && joint <= kLeftHandThumb1);
  return joint == kSpine || in_hand ? "" : kNames[joint];
}

void measure_bone(const Bones& bones, std::span<const Affine> worlds, PosedJoint& joint) {
  const Trs bind = decompose(worlds[joint.bone]);
  joint.bind_position = bind.translation;
  joint.bind_rotation = bind.rotation;
  joint.bind_scale = bind.scale;
  joint.bind_local_position = bones.rest_locals[joint.bone].translation();
  const int32_t parent = bones.parents[joint.bone];
  if (parent != kNoJoint) joint.parent_bind_world = worlds[parent];
}

double length_of(const Bones& bones, std::span<const Affine> worlds, int32_t bone) {
  const int32_t parent = bones.parents[bone];
  const Vec3 start = parent == kNoJoint ? Vec3::Zero() : Vec3(worlds[parent].translation());
  return (worlds[bone].translation() - start).norm();
}

void link_chain(const Bones& bones, std::span<const Affine> worlds, CozyClayPosing& posing,
                size_t j) {
  PosedJoint& joint = posing.joints[j];
  for (int32_t above = bones.parents[joint.bone]; above != kNoJoint; above = bones.parents[above]) {
    const size_t driver =
        std::ranges::find(posing.joints, above, &PosedJoint::bone) - posing.joints.begin();
    if (driver == kJointCount) continue;
    if (driver > j) {
      fail("bad-rig", {"bone ", quote(bones.names[joint.bone]), " hangs from ",
                       quote(bones.names[above]), ", which is not how a Mixamo rig is built."});
    }
    joint.chain_parent = static_cast<int32_t>(driver);
    joint.chain_relative = inverse(worlds[above]) * joint.parent_bind_world;
    return;
  }
}

/// The rig's hips over its lowest driven bone, against the same height on cskel27.
double leg_scale(const CozyClayPosing& posing) {
  const double hips = posing.joints[kHips].bind_position.y();
  double lowest = hips;
  for (const PosedJoint& joint : posing.joints) {
    if (joint.bone != kNoJoint) lowest = std::min(lowest, joint.bind_position.y());
  }
  return hips - lowest > kMinLegHeight ? (hips - lowest) / kHipsHeightMetres : 1;
}

}  // namespace

CozyClayPosing derive_posing(const Bones& bones) {
  const std::vector<Affine> worlds = bones.rest_worlds();
  CozyClayPosing posing;
  for (size_t j = 0; j < kJointCount; ++j) {
    PosedJoint& joint = posing.joints[j];
    joint.parent = kParents[j];
    joint.neutral = neutral(j);
    joint.girdle = j == kLeftShoulder || j == kLeftArm || j == kRightShoulder || j == kRightArm;
    joint.rotation_only = joint.girdle || j == kLeftForeArm || j == kRightForeArm;
    if (!bone_driven_by(j).empty()) joint.bone = find_mixamo_bone(bones.names, bone_driven_by(j));
    if (joint.bone != kNoJoint) measure_bone(bones, worlds, joint);
  }
  posing.scale = leg_scale(posing);
  for (size_t j = 0; j < kJointCount; ++j) {
    PosedJoint& joint = posing.joints[j];
    if (j != kHips) joint.canonical_length = posing.scale * skeleton().offsets[j].norm();
    if (joint.bone == kNoJoint) continue;
    if (j != kHips) joint.rig_length = length_of(bones, worlds, joint.bone);
    joint.offset =
        joint.bind_position - posing.scale * (joint.neutral + Vec3(0, kHipsHeightMetres, 0));
    link_chain(bones, worlds, posing, j);
  }
  for (const Joint hand : {kLeftHand, kRightHand}) {
    const int32_t bone = find_mixamo_bone(bones.names, kNames[hand]);
    if (bone == kNoJoint) continue;
    const Trs rest = decompose(bones.rest_locals[bone]);
    posing.leaf_slots[posing.leaf_count++] = {bone, hand, rest.translation, rest.rotation};
    posing.joints[hand].rig_length = length_of(bones, worlds, bone);
  }
  return posing;
}

}  // namespace marrow
