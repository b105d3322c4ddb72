#pragma once

#include "play/prepared_clip.h"

/// Node 0 is the character. The ground is the XZ plane of its parent's axes, with the character at
/// the origin in its rest rotation and scale.
namespace marrow {

enum class RootMotion : uint8_t { kNone, kTravel, kTravelAndTurn };

/// A move over the ground, seen from where it starts.
struct Stride {
  Vec3 travel = Vec3::Zero();
  double turn = 0;             // radians about +Y
  int32_t carrier = kNoJoint;  // the node that it was taken from

  static Stride of(const Affine& matrix);
  [[nodiscard]] Affine matrix() const;
};

/// The node that carries a clip's body over the ground.
class Carrier {
 public:
  /// The topmost node that travels, or else the topmost that turns. `nodes` must outlive this.
  Carrier(std::span<const KeyTrack> tracks, const Hierarchy& nodes, const LocalPose& first_frame);

  /// kNoJoint when nothing moves.
  [[nodiscard]] int32_t node() const { return node_; }

  /// The spot below the carrier, turned as far as the carrier has since the first frame.
  [[nodiscard]] Affine footing(const LocalPose& pose, RootMotion mode) const;

  /// Takes the footing out, so that the pose plays on the spot.
  void hold_in_place(LocalPose& pose, RootMotion mode) const;

 private:
  struct Frame {
    Affine matrix = Affine::Identity();
    Quat rotation = Quat::Identity();
  };

  [[nodiscard]] Frame frame_of(const LocalPose& pose, int32_t node) const;

  const Hierarchy* nodes_;
  int32_t node_;
  Quat first_rotation_;
};

}  // namespace marrow
