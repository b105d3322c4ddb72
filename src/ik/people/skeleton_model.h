#pragma once

#include <optional>

#include "humanoid/body_frames.h"
#include "model/clip.h"

namespace marrow::ik {

/// What a clip says of its skeleton, for fitting that skeleton to other motion.
struct SkeletonModel {
  Skeleton skeleton;             // a joint that the clip shifts a little is at its mean offset
  std::vector<Quat> neutral;     // the rest pose or, where that is no body's, the motion's mean
  std::vector<bool> travels;     // the clip carries the joint far from its parent
  std::optional<Humanoid> body;  // its roles may be stand-ins, which come after the joints
  BodyFrames frames;             // of that body
  std::array<double, 4> hinge_degrees{};  // see PoseRules
  /// How much of each hand's twist is its forearm's. Half suits a skin best, unless the clip says.
  std::array<double, 2> forearm_shares{0.5, 0.5};
};

SkeletonModel model_of(const Clip& clip);

/// The length of the bones from each joint up to its root.
std::vector<double> path_lengths(const Skeleton& skeleton);

/// The longest of those, or 1 for a skeleton with no length.
double reach_of(const Skeleton& skeleton);

/// World positions in the neutral pose.
std::vector<Vec3> neutral_positions(const SkeletonModel& model);

}  // namespace marrow::ik
