#pragma once

#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {

/// Chooses among the poses that fit the same points: joints untwist, and a chain shares its bend.
class Posture {
 public:
  Posture(const SkeletonModel& model, const Sightings& sightings);

  /// Whether the frame has all the tracked points that bear on the joint's rotation.
  [[nodiscard]] bool is_sure(size_t frame, size_t joint) const;

  /// Whether the frame has no point at all beyond the joint.
  [[nodiscard]] bool is_blind(size_t frame, size_t joint) const {
    return blind_[frame * bones_.size() + joint];
  }

  /// Moves the joints that are sure a share of the way to the neutral pose.
  void relax(size_t frame, double share, std::span<Quat> rotations) const;

 private:
  const SkeletonModel* model_;
  const Sightings* sightings_;
  std::vector<bool> blind_;                      // frames x joints
  std::vector<std::vector<int32_t>> witnesses_;  // of each joint
  std::vector<Vec3> bones_;  // unit, where the points fix the direction; else zero
};

}  // namespace marrow::ik
