#pragma once

#include "play/blend_space.h"
#include "play/playhead.h"

namespace marrow {

/// One of an action's clips.
struct ActionClip {
  Playhead playhead;
  double weight = 1;
  const StepCycle* cycle = nullptr;  // set while it keeps step with others
  Stride treadmill;                  // added to its root motion in each of its own seconds
};

/// Where a blend's clips stand, and the point among them that it shows.
struct BlendControl {
  std::vector<Vec2> points;  // one for each clip
  std::vector<double> weights;
  bool are_velocities = false;
  std::optional<Vec2> line;  // the one way that all those velocities run; they are then along x
  Vec2 shown = Vec2::Zero();
  Vec2 wanted = Vec2::Zero();
  double seconds_left = 0;  // until it is there
};

/// What a layer plays at one time: a clip, or several with weights. As in three.js's mixer, weights
/// above one are scaled down, and what they lack of one shows the layers below.
struct Action {
  enum class State : uint8_t { kPlaying, kStopped, kWaiting };

  /// Makes it a blend of its clips at these points, or else at their own velocities.
  void place_clips(std::vector<Vec2> points);
  /// Moves a blend to a point, over some seconds.
  void steer(const Vec2& point, double seconds);
  /// Carries that move on.
  void ease(double seconds);

  [[nodiscard]] double total_weight() const {
    double total = 0;
    for (const ActionClip& clip : clips) total += clip.weight;
    return total;
  }
  [[nodiscard]] const ActionClip& heaviest() const;
  [[nodiscard]] bool finished() const;

  std::vector<ActionClip> clips;
  std::unique_ptr<BlendControl> blend;
  uint32_t id = 0;
  State state = State::kPlaying;
  double speed = 1;
  double rate = 1;      // by which a blend makes up for a speed that no clip has
  double progress = 0;  // passes through its heaviest clip
  double share = 0;     // of its layer
  double share_per_second = 0;
  std::optional<double> return_fade;  // it hands back to the waiting action as it ends
};

}  // namespace marrow
