#pragma once

#include <memory>

#include "play/root_motion.h"

namespace marrow {

/// A clip made ready for one hierarchy, which must outlive it.
struct BoundClip {
  /// With `holds_differences`, the tracks are already offsets from some pose.
  BoundClip(std::span<const KeyTrack> tracks, double duration, bool holds_differences,
            const Hierarchy& nodes);

  PreparedClip keys;
  LocalPose reference;  // what an additive layer takes away from each sample
  Carrier carrier;
};

enum class Loop : uint8_t { kRepeat, kOnce, kPingPong };

/// A place in a clip, and how it moves on.
class Playhead {
 public:
  /// Fails when root motion is asked of a clip that moves node 0 itself.
  Playhead(std::shared_ptr<const BoundClip> clip, Loop loop, RootMotion root_motion);

  [[nodiscard]] const BoundClip& clip() const { return *clip_; }
  /// Seconds into the clip.
  [[nodiscard]] double time() const;
  [[nodiscard]] bool finished() const;

  /// Jumps, with no root motion.
  void seek(double time);
  /// `scratch` is overwritten.
  Stride advance(double seconds, const LocalPose& rest, LocalPose& scratch);
  void sample(LocalPose& pose) const;

  double speed = 1;

 private:
  std::shared_ptr<const BoundClip> clip_;
  Loop loop_;
  RootMotion root_motion_;
  double phase_ = 0;  // a ping-pong's runs to twice the duration
};

}  // namespace marrow
