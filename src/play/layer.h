#pragma once

#include "play/step_clock.h"

namespace marrow {

/// The poses that layers work in, so that playing allocates nothing. All are of one size.
struct Workspace {
  explicit Workspace(const LocalPose& rest);

  LocalPose sample;
  LocalPose mix;
  // One for each slot.
  std::vector<float> shares;
  std::vector<float> totals;
  std::vector<float> driven;  // above zero once something has written it
};

/// Root motion, as the layers so far make it.
struct Travel {
  Stride stride;
  int32_t carrier = kNoJoint;  // the node that it was taken from
};

/// Whether a new action falls into step with what is playing.
enum class Sync : uint8_t {
  kGaits,   // if both walk or run
  kAlways,  // clips with no steps go by the share of their length
  kNever,
};

/// One action, with those that it is fading in over.
class Layer {
 public:
  /// Whatever is playing fades out as the new action fades in, linearly. For one with a
  /// `return_fade`, it waits to come back.
  void play(Action action, double fade_seconds, Sync sync);
  void stop(double fade_seconds);
  /// Stops every action that has `clip` at once.
  void remove(const BoundClip& clip);
  /// Jumps the current action, by the seconds of its heaviest clip.
  void seek(double time);

  /// The action that was started last, unless it was stopped.
  [[nodiscard]] Action* current();
  [[nodiscard]] Action* find(uint32_t action_id);
  [[nodiscard]] std::span<const Action> actions() const { return actions_; }

  /// How much of a slot of the pose is this layer's.
  [[nodiscard]] double hold_on(size_t slot) const;

  /// Blends this layer's root motion over `travel`, which holds that of the layers below.
  void advance(double seconds, Travel& travel, EventQueue& queue, bool has_the_feet);
  /// Blends this layer over `pose`, as it will be in `ahead` seconds. Slots that no clip drives
  /// keep their values.
  void apply(LocalPose& pose, Workspace& work, double ahead) const;

  uint32_t id = 0;
  float weight = 1;
  bool additive = false;
  bool paused = false;
  std::vector<float> mask;  // a weight for each slot, or empty

 private:
  [[nodiscard]] float weight_of(size_t slot) const {
    return mask.empty() ? weight : weight * mask[slot];
  }

  void make_room();
  void fall_into_step(Sync sync);
  void advance_action(Action& action, double seconds, Travel& own, EventQueue& queue,
                      bool sends_steps);
  void hand_back(EventQueue& queue);
  void drop_faded();

  std::vector<Action> actions_;  // oldest first
  bool is_in_step_ = false;      // some clip has a cycle
  StepClock clock_;
};

}  // namespace marrow
