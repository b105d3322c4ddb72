#pragma once

#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {

/// Chooses among the poses that fit the same points: joints untwist, a spine shares out its bend,
/// and elbows and knees bend on their hinges.
class Posture {
 public:
  Posture(const SkeletonModel& model, const Sightings& sightings);

  /// Whether the frame has all the tracked points that bear on the joint's rotation.
  [[nodiscard]] bool is_sure(size_t frame, size_t joint) const;

  /// Whether the frame has no point at all beyond the joint.
  [[nodiscard]] bool is_blind(size_t frame, size_t joint) const {
    return blind_[frame * bones_.size() + joint];
  }

  /// Moves the joints that are sure a share of the way to the natural choice. With a share of
  /// zero it only squares the limbs, which moves no point.
  void relax(size_t frame, double share, std::span<Quat> rotations) const;

 private:
  /// Twists the upper bone so that the bend is on the hinge. Returns how clear the bend is, to 1.
  double square(const HingedLimb& limb, std::span<Quat> rotations) const;

  const SkeletonModel* model_;
  const Sightings* sightings_;
  std::vector<bool> blind_;                      // frames x joints
  std::vector<std::vector<int32_t>> witnesses_;  // of each joint
  std::vector<Vec3> bones_;               // unit, where the points fix the direction; else zero
  std::vector<const HingedLimb*> limbs_;  // by upper joint, where all three are tracked
};

}  // namespace marrow::ik
