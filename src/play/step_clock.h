#pragma once

#include "play/action.h"

namespace marrow {

/// Keeps the feet of a layer's clips in step: those that have a cycle all follow this one phase.
class StepClock {
 public:
  /// Takes the phase from one clip, and puts the others there.
  void follow(const ActionClip& leader, std::span<Action> actions);
  /// Puts an action's clips at the present phase.
  void join(Action& action) const;

  /// Moves on at the weighted mean of the clips' cadences.
  void advance(double seconds, std::span<const Action> actions);
  /// How far the last advance takes a clip, in its own seconds.
  [[nodiscard]] double seconds_for(const StepCycle& cycle) const {
    return cycle.time_at(phase_) - cycle.time_at(last_phase_);
  }
  /// Sends one for each foot that the last advance brought down, whichever clip was heaviest.
  void send_footsteps(uint32_t clip, EventQueue& queue) const;

 private:
  double phase_ = 0;
  double last_phase_ = 0;
  // The whole phase that belongs to the foot that came down last.
  double footfall_ = 0;
  double last_footfall_ = 0;
};

}  // namespace marrow
