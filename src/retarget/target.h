#pragma once

#include <optional>

#include "humanoid/body_frames.h"
#include "humanoid/detect.h"
#include "mesh/outline.h"

namespace marrow {

/// A skeleton to retarget onto, at rest.
struct Target {
  Skeleton skeleton;                 // with the stand-ins as its last joints
  std::vector<Quat> rest_rotations;  // local, with the half turns of `mirrored`
  std::vector<Affine> rest_worlds;
  std::optional<double> sole_height;  // the lowest y of its mesh
  std::vector<Box3> boxes;            // see Bones; in the frames of `world_rotations`
  Outline outline;                    // empty without a mesh
  HumanoidSearch humanoid;
  BodyFrames frames;  // of a humanoid
  std::vector<Quat> world_rotations;
  // A mirror in x is a half turn about x and a change of sign, and the sign passes through every
  // rotation. So these joints carry that half turn in their rotations here.
  std::vector<int32_t> mirrored;
  std::vector<int32_t> carriers;  // of a humanoid; see find_carriers
  Warnings warnings;
};

inline Quat half_turn_about_x() { return {0, 1, 0, 0}; }

Target prepare_target(const Bones& bones, std::optional<double> sole_height, RoleOverrides roles,
                      bool with_carriers = true);

/// Takes bones out of the spine and neck, so that the others take their share of the bend.
void hold_still(Target& target, std::span<const int32_t> bones);

/// Of a humanoid: the turn from +Y up and +Z ahead to how it stands at rest.
Quat standing_axes(const Target& target);
/// Where its soles are at rest, along its own up axis.
double floor_of(const Target& target);
/// How far its ankles are above that.
double ankle_height(const Target& target);

const Target& cskel27_target();

}  // namespace marrow
