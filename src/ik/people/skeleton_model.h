#pragma once

#include "model/clip.h"

namespace marrow::ik {

/// An arm or a leg, whose middle joint bends one way.
struct HingedLimb {
  int32_t upper, lower, end;
  Vec3 hinge;  // in the upper joint's frame
};

/// What a clip says of its skeleton, for fitting that skeleton to other motion.
struct SkeletonModel {
  Skeleton skeleton;          // a joint that the clip shifts a little is at its mean offset
  std::vector<Quat> neutral;  // the rest pose or, where that is no body's, the motion's mean
  std::vector<bool> travels;  // the clip carries the joint far from its parent
  int32_t hips = kNoJoint;
  std::vector<HingedLimb> limbs;
};

SkeletonModel model_of(const Clip& clip);

/// The length of the bones from each joint up to its root.
std::vector<double> path_lengths(const Skeleton& skeleton);

/// The longest of those, or 1 for a skeleton with no length.
double reach_of(const Skeleton& skeleton);

/// World positions in the neutral pose.
std::vector<Vec3> neutral_positions(const SkeletonModel& model);

}  // namespace marrow::ik
