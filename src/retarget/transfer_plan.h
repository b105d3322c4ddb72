#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "contacts/puppet.h"
#include "humanoid/body_frames.h"
#include "limbs/twist.h"

/// A conversion works in one space whatever its source and target: +Y up, the floor at zero, and
/// legs as long as cskel27's, so that clean-up's lengths hold for a body of any size.
namespace marrow {

/// Where a target joint gets its world rotation: `from`'s frame, or a blend toward another's.
struct Drive {
  int32_t from = kNoJoint;  // a source joint; without one the joint keeps its rest in its parent
  int32_t toward = kNoJoint;
  double share = 0;
  Quat alignment = Quat::Identity();  // from that frame to the joint's own
};

/// One leg's bones, each in the frame of the part above it.
struct LegShape {
  Vec3 hip;
  Vec3 knee;
  Vec3 ankle;
  Vec3 toe;
};

struct SourcePlan {
  Humanoid roles;
  Affine to_working = Affine::Identity();
  std::array<int32_t, 2> travel_joints{};  // the body's path is that of their midpoint
  std::vector<Quat> anatomical;            // see BodyFrames; empty to copy rotations as they are
  std::array<Vec3, 2> balls;               // in the feet's frames, at working size
  double ankle_rise = 0;                   // above the sole
  bool limbs_are_rolled = false;           // see BodyFrames
  std::array<CollarShape, 2> collars;
  std::vector<StandIn> stand_ins;
};

/// The index of a track that is made for the target's collar, after those of the source's joints.
inline int32_t collar_track(const SourcePlan& source, size_t side) {
  return static_cast<int32_t>(source.anatomical.size() + side);
}

struct TargetPlan {
  Humanoid roles;
  Skeleton skeleton;
  std::vector<Quat> rest_rotations;  // local
  std::vector<Affine> rest_worlds;
  Affine from_working = Affine::Identity();
  std::array<LegShape, 2> legs;
  Vec3 travel_point = Vec3::Zero();  // in the hips' frame: what follows the source's path
  double ankle_rise = 0;
  double toe_rise = 0;
  std::array<CollarShape, 2> collars;
  /// By side and LimbKind: whether the limb is one bone, with a stand-in for its middle joint.
  std::array<std::array<bool, 2>, 2> is_stiff{};
};

/// How one skeleton's motion goes onto another.
struct TransferPlan {
  SourcePlan source;
  TargetPlan target;
  std::vector<Drive> drives;  // one for each target joint
  double scale = 1;           // working lengths for one source unit
  // For clean-up, where it is asked for and the plan is anatomical.
  std::vector<TwistChain> twists;
  Puppet puppet;
};

}  // namespace marrow
