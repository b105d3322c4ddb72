#pragma once

#include "play/armature.h"
#include "play/prepared_clip.h"

namespace marrow {

enum class RootMotion : uint8_t { kNone, kTravel, kTravelAndTurn };

/// A move over the ground of character space, seen from where it starts.
struct Stride {
  double x = 0;
  double z = 0;
  double turn = 0;  // radians about +Y

  /// This move, and then that one from where this ends.
  [[nodiscard]] Stride then(const Stride& next) const {
    return *this + (turn == 0 ? next : next.seen_after(turn));
  }
  [[nodiscard]] Stride undone() const { return Stride{0, 0, -turn}.then({-x, -z, 0}); }
  /// The same move by one who has first turned, seen from before that turn.
  [[nodiscard]] Stride seen_after(double radians) const;
  /// `count` is a whole number, of either sign.
  [[nodiscard]] Stride repeated(double count) const;
  /// Moves whatever stands at `placement`.
  void move(Eigen::Matrix4d& placement) const {
    placement.col(3) += placement.col(0) * x + placement.col(2) * z;
    if (turn == 0) return;
    const Stride axis = Stride{1, 0}.seen_after(turn);
    const Eigen::Vector4d left = placement.col(0) * axis.x + placement.col(2) * axis.z;
    placement.col(2) = placement.col(2) * axis.x - placement.col(0) * axis.z;
    placement.col(0) = left;
  }

  Stride operator+(const Stride& b) const { return {x + b.x, z + b.z, turn + b.turn}; }
  Stride operator*(double share) const { return {x * share, z * share, turn * share}; }
};

/// The node that carries a clip's body over the ground, and the path that it takes.
class Carrier {
 public:
  /// The topmost node that travels, or else the topmost that turns.
  Carrier(std::span<const KeyTrack> tracks, const Hierarchy& nodes);

  /// kNoJoint when nothing moves.
  [[nodiscard]] int32_t node() const { return node_; }

  /// Needed once, before the calls below.
  void trace_path(const PreparedClip& keys, const Armature& armature);

  /// The spot below the carrier, turned as far as the carrier has since the first frame.
  [[nodiscard]] Stride footing(double time, RootMotion mode) const {
    const auto [key, next, share] = keys_around(times_, time);
    Stride spot = path_[key] * (1 - share) + path_[next] * share;
    if (mode != RootMotion::kTravelAndTurn) spot.turn = 0;
    return spot;
  }

  /// Takes the footing out, so that the pose plays on the spot.
  void hold_in_place(LocalPose& pose, const Stride& footing, const Armature& armature) const;

 private:
  /// The frame of the carrier's parent.
  struct Above {
    Affine matrix;
    Affine inverse;
    Quat rotation;
  };

  [[nodiscard]] Above above(const LocalPose& pose, const Armature& armature) const;

  int32_t node_;
  bool hangs_still_ = true;  // nothing above it moves
  Above first_above_;
  std::vector<float> times_;
  std::vector<Stride> path_;
};

}  // namespace marrow
