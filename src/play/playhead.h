#pragma once

#include "play/bound_clip.h"

namespace marrow {

enum class Loop : uint8_t { kRepeat, kOnce, kPingPong };

/// A place in a clip, and how it moves on.
class Playhead {
 public:
  /// It ends after `passes` through the clip; one played once has a single pass.
  Playhead(std::shared_ptr<BoundClip> clip, Loop loop, RootMotion root_motion,
           double passes = INFINITY);

  [[nodiscard]] BoundClip& clip() const { return *clip_; }
  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] bool repeats() const { return loop_ == Loop::kRepeat; }
  [[nodiscard]] bool is_in_place() const { return root_motion_ != RootMotion::kNone; }
  /// Seconds into the clip.
  [[nodiscard]] double time() const { return is_way_back_ ? duration_ - into_pass_ : into_pass_; }
  /// Until it ends, going forwards or backwards.
  [[nodiscard]] double seconds_left(bool backwards) const;

  /// Jumps, with no root motion. A cue just there is still to come.
  void seek(double time);
  /// Moves on by the clip's own seconds. Of the cues that it passes, it sends the kinds in `cues`.
  Stride advance(double seconds, EventQueue& queue, uint32_t cues);
  /// Writes the driven slots, as they will be in `ahead` of the clip's own seconds.
  void sample(LocalPose& pose, double ahead = 0) const;

 private:
  /// For a move over so many ends of the clip, to `end` of the pass that it is then in.
  void send_events(double passes, double end, EventQueue& queue, uint32_t cues) const;

  std::shared_ptr<BoundClip> clip_;
  double duration_;
  double into_pass_ = 0;
  double passes_left_;  // after this one
  Stride footing_;
  Loop loop_;
  RootMotion root_motion_;
  bool is_way_back_ = false;  // of a ping-pong
  bool is_fresh_ = true;      // it has not moved since it was put here
};

}  // namespace marrow
