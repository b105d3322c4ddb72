#pragma once

#include <optional>

#include "humanoid/body_frames.h"
#include "humanoid/detect.h"

namespace marrow {

/// A skeleton to retarget onto, at rest.
struct Target {
  Skeleton skeleton;
  std::vector<Quat> rest_rotations;  // local
  std::vector<Affine> rest_worlds;
  std::optional<double> sole_height;  // the lowest y of its mesh
  HumanoidSearch humanoid;
  BodyFrames frames;  // of a humanoid
  std::vector<Quat> world_rotations;
  // A mirror in x is a half turn about x and a change of sign, and the sign passes through every
  // rotation. So these joints carry that half turn in their rotations here.
  std::vector<int32_t> mirrored;
  Warnings warnings;
};

inline Quat half_turn_about_x() { return {0, 1, 0, 0}; }

/// `rest_locals` has a matrix for each of the skeleton's joints, whose offsets it sets.
Target prepare_target(Skeleton skeleton, std::span<const Affine> rest_locals,
                      std::optional<double> sole_height, RoleOverrides roles);

const Target& cskel27_target();

}  // namespace marrow
