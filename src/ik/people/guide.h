#pragma once

#include "ik/landmarks/body_pose.h"
#include "ik/landmarks/mending.h"
#include "ik/people/sightings.h"
#include "ik/people/skeleton_model.h"

namespace marrow::ik {

/// The pose that a person's landmarks show, on a skeleton: where each frame's solve starts, and
/// what decides all that the skeleton's own points leave open.
class Guide {
 public:
  /// `filled` is from with_gaps_filled, and `sightings` has only what was seen. With
  /// `has_own_bones`, the skeleton's limbs are as long as the person's.
  Guide(const SkeletonModel& model, const PointTracks& filled, const Sightings& sightings,
        const Mended& mended, const Vec3& up, bool has_own_bones);

  [[nodiscard]] bool drives(size_t joint) const { return drives_[joint].from != kNoJoint; }
  /// These two are as in Mended.
  [[nodiscard]] double noise() const { return noise_; }
  [[nodiscard]] double detail_seconds() const { return detail_seconds_; }

  /// Sets the joints that it drives.
  void lay(size_t frame, std::span<Quat> rotations);

  /// After that frame's solve, turns back the parts that the landmarks show better than it does.
  void restore(size_t frame, std::span<Quat> rotations);

 private:
  void steady_twists();
  [[nodiscard]] Landmarks landmarks_at(size_t frame) const;
  [[nodiscard]] double share_to_restore(size_t frame, size_t joint) const;
  [[nodiscard]] std::array<int32_t, 3> limb_of(size_t limb) const;
  [[nodiscard]] bool is_seen_whole(size_t frame, size_t limb) const;
  [[nodiscard]] Quat shown_rotation(size_t joint) const;
  /// Gives each driven joint the world rotation that is wanted, in place of the one it is carried
  /// to.
  template <class Wanted>
  void turn_joints(std::span<Quat> rotations, Wanted wanted_of);

  const SkeletonModel* model_;
  const PointTracks* filled_;
  const Sightings* sightings_;
  PoseRules rules_;
  double noise_;
  double detail_seconds_;
  bool has_own_bones_;
  std::vector<Drive> drives_;
  std::vector<int32_t> limbs_;  // of the limbs' bones, in the order of Twists; else kNoJoint
  std::vector<bool> bears_points_;
  std::vector<Twists> twists_;
  BodyPose pose_;  // of the frame last laid
  std::vector<Quat> worlds_;
};

}  // namespace marrow::ik
