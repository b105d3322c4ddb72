#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "cozyclay/take.h"
#include "model/character.h"

/// CozyClay's positional posing. Each driven bone goes where the take has its joint, keeping its
/// rest offset from that joint, so feet land where the take puts them on any proportions. Arms
/// take rotations only, because cskel27's shoulders are not shaped like Mixamo's.
namespace marrow {

/// What posing needs of one cskel27 joint. Lengths are in rig units.
struct PosedJoint {
  int32_t bone = kNoJoint;          // the bone that it drives
  int32_t parent = kNoJoint;        // in cskel27
  int32_t chain_parent = kNoJoint;  // the joint that drives the nearest bone above
  int32_t rotation_only = 0;        // keeps its bone's own translation
  int32_t girdle = 0;               // stretches by the performer's factor as it stands
  Vec3 neutral = Vec3::Zero();      // metres from the hips
  Vec3 offset = Vec3::Zero();       // from the neutral joint to the bone
  Vec3 bind_position = Vec3::Zero();
  Quat bind_rotation = Quat::Identity();
  Vec3 bind_scale = Vec3::Ones();
  Vec3 bind_local_position = Vec3::Zero();
  Affine parent_bind_world = Affine::Identity();
  Affine chain_relative = Affine::Identity();  // from the chain parent's bone to this one's parent
  double canonical_length = 0;
  double rig_length = 0;
};

/// A hand: never turned by a take, but moved along the forearm to the performer's length.
struct StretchedLeaf {
  int32_t bone = kNoJoint;
  int32_t joint = kNoJoint;
  Vec3 local_position = Vec3::Zero();
  Quat local_rotation = Quat::Identity();
};

/// Holds no pointers, so its bytes can be kept outside wasm memory.
struct CozyClayPosing {
  double scale = 1;  // rig units for one of the take's metres
  double neutral_min_y = -cskel27::kHipsHeightMetres;
  std::array<PosedJoint, cskel27::kJointCount> joints;
  std::array<StretchedLeaf, cskel27::kJointCount> leaf_slots;
  size_t leaf_count = 0;

  [[nodiscard]] std::span<const StretchedLeaf> leaves() const {
    return std::span(leaf_slots).first(leaf_count);
  }
  [[nodiscard]] size_t driven_count() const;
};

/// How many bones a whole Mixamo rig has driven.
constexpr size_t kDrivableBones = 20;

/// Finds the bones by their Mixamo names, and measures them at rest.
CozyClayPosing derive_posing(const Bones& bones);

/// One frame of a take.
struct TakeFrame {
  const float* rot_mats;
  const float* posed_joints;
  std::span<const float> bone_scale;  // 27 factors, or empty
  Vec3 anchor;                        // the point of the take that lands on the rig's origin
};

/// A bone's new place in its parent's frame. Its scale never changes.
struct BoneMove {
  int32_t bone;
  Vec3 translation;
  Quat rotation;
};
using BoneMoves = std::array<BoneMove, 2 * cskel27::kJointCount>;

/// Returns the part of `out` that it filled: driven bones in joint order, then the leaves.
std::span<const BoneMove> pose_bones(const CozyClayPosing& posing, const TakeFrame& frame,
                                     BoneMoves& out);

}  // namespace marrow
