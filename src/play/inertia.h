#pragma once

#include "play/root_motion.h"

namespace marrow {

/// A transition that plays only the new clip. The old pose's offset from it, and that offset's
/// speed, die away: see Bollo, "Inertialization" (GDC 2018).
class Inertia {
 public:
  /// Poses are compared this far apart, for their speeds.
  static constexpr double kLookAheadSeconds = 1.0 / 120;

  /// Each side is a pose now, and that much later. `velocity` is the old root motion's.
  Inertia(std::span<const LocalPose, 2> before, std::span<const LocalPose, 2> after,
          const Stride& velocity, double seconds);

  [[nodiscard]] bool finished() const { return elapsed_ >= seconds_; }

  /// Returns the root motion, with what is left of the old.
  Stride advance(double seconds, const Stride& stride);
  /// Raises `driven` for the slots that it moves.
  void apply(LocalPose& pose, std::span<float> driven, double ahead) const;

 private:
  struct Offset {
    size_t slot;
    Vec3 start;  // of a rotation, its axis times its angle
    Vec3 speed;
  };

  std::vector<Offset> offsets_;
  Stride velocity_;
  double seconds_;
  double elapsed_ = 0;
};

}  // namespace marrow
