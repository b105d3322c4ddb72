#pragma once

#include <optional>

#include "play/anatomy.h"
#include "play/tracks.h"

namespace marrow {

/// A bone with a stand-in that has the world's axes at rest, as in three-vrm's normalised rig.
struct NormalisedBone {
  int32_t bone;
  int32_t stand_in;  // kNoJoint where it is not played
  Affine parent;     // the bone's, at rest, in the stand-ins' space
  Quat rest;         // the bone's own
  bool is_hips;      // whose stand-in also has its place

  /// Turns a track of the stand-in's into the bone's.
  void convert(KeyTrack& track) const;
  /// The stand-in's transform that gives the bone this one.
  [[nodiscard]] Trs normalised(const Trs& local) const;
};

/// What all copies of a character share. Node 0 is the character, and the only root.
///
/// Character space is that of its parent, with the character at the origin as it rests here. The
/// ground is its XZ plane.
struct Armature {
  Hierarchy nodes;
  std::vector<int32_t> weight_owners;  // for each weight, the node whose mask it takes
  std::vector<NormalisedBone> normalised;
  std::optional<Anatomy> anatomy;  // once something has needed it

  /// Fails with `not-humanoid` if there is no anatomy.
  [[nodiscard]] const Anatomy& body() const;

  void add_weights(std::span<const int32_t> owners);

  /// A node's matrix in character space, whatever the pose says of node 0.
  [[nodiscard]] Affine matrix_of(const LocalPose& pose, int32_t node) const;
  /// Where the character faces at rest, in radians about +Y from +Z.
  [[nodiscard]] double heading() const;
  /// In character space. It needs the anatomy.
  [[nodiscard]] double leg_length() const;
};

}  // namespace marrow
