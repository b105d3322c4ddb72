#include "play/step_clock.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace marrow {
namespace {

/// Weighted means over the clips in step, for the step that a phase is in.
struct Cadence {
  double steps_per_second = 0;
  double lead = 0;
};

Cadence cadence_at(double phase, std::span<const Action> actions) {
  double total = 0;
  double speed = 0;
  double seconds = 0;
  double lead = 0;
  for (const Action& action : actions) {
    for (const ActionClip& clip : action.clips) {
      const double weight = action.share * clip.weight;
      if (!clip.cycle || weight == 0) continue;
      const size_t step = clip.cycle->step_at(phase);
      total += weight;
      speed += weight * action.speed * action.rate;
      seconds += weight * (clip.cycle->times[step + 1] - clip.cycle->times[step]);
      lead += weight * clip.cycle->leads[step];
    }
  }
  return seconds > 0 ? Cadence{speed / seconds, lead / total} : Cadence{};
}

}  // namespace

void StepClock::follow(const ActionClip& leader, std::span<Action> actions) {
  last_phase_ = phase_ = leader.cycle->phase_at(leader.playhead.time());
  last_footfall_ = footfall_ =
      std::floor(phase_ + leader.cycle->leads[leader.cycle->step_at(phase_)]);
  for (Action& action : actions) {
    for (ActionClip& clip : action.clips) {
      if (clip.cycle && &clip != &leader) clip.playhead.seek(clip.cycle->time_at(phase_));
    }
  }
}

void StepClock::join(Action& action) const {
  for (ActionClip& clip : action.clips) {
    if (clip.cycle) clip.playhead.seek(clip.cycle->time_at(phase_));
  }
}

void StepClock::advance(double seconds, std::span<const Action> actions) {
  last_phase_ = phase_;
  last_footfall_ = footfall_;
  Cadence cadence = cadence_at(phase_, actions);
  const double way = std::copysign(1.0, seconds * cadence.steps_per_second);
  // Each step has a cadence of its own, so that a clip alone plays at its own speed throughout.
  for (size_t steps = 0; cadence.steps_per_second * seconds * way > 0; ++steps) {
    const double edge = way > 0 ? std::floor(phase_) + 1 : std::ceil(phase_) - 1;
    if (way < 0 || steps > 0) cadence = cadence_at(edge - way / 2, actions);
    const double to_edge = (edge - phase_) / cadence.steps_per_second;
    if (std::abs(seconds) <= std::abs(to_edge) || steps > limits::kLapsInOneUpdate) {
      phase_ += seconds * cadence.steps_per_second;
      break;
    }
    phase_ = edge;
    seconds -= to_edge;
  }
  if (phase_ == last_phase_) return;
  // A change of weights moves the footfall, which must not undo one or repeat it.
  if (phase_ == std::floor(phase_)) cadence = cadence_at(phase_, actions);
  const double footfall = std::floor(phase_ + cadence.lead);
  footfall_ = way > 0 ? std::max(footfall_, footfall) : std::min(footfall_, footfall);
}

void StepClock::send_footsteps(uint32_t clip, EventQueue& queue) const {
  const bool is_forward = footfall_ > last_footfall_;
  const auto count = static_cast<size_t>(
      std::min<double>(std::abs(footfall_ - last_footfall_), 2 * limits::kLapsInOneUpdate));
  const size_t first = std::fmod(last_footfall_, 2) == 0 ? 0 : 1;
  for (size_t i = 0; i < count; ++i) {
    queue.send(EventKind::kFootstep, clip, (first + i + (is_forward ? 1 : 0)) % 2);
  }
}

}  // namespace marrow
