#pragma once

#include "play/armature.h"
#include "play/events.h"
#include "play/prepared_clip.h"

namespace marrow {

/// A loop's steps as a clock. The phase counts steps: it is even in the middle of the left foot's
/// stance, and odd in the middle of the right's. Times run on past the clip's ends, lap by lap.
struct StepCycle {
  std::vector<double> times;  // at each whole phase of a lap, and at the next lap's first
  std::vector<double> leads;  // how much of each step is left when the next foot comes down

  /// Two even steps, for a clip that has none.
  static StepCycle even(double duration) { return {{0, duration / 2, duration}, {0, 0}}; }

  [[nodiscard]] size_t steps() const { return leads.size(); }
  [[nodiscard]] double lap_seconds() const { return times.back() - times.front(); }
  [[nodiscard]] size_t step_at(double phase) const;
  [[nodiscard]] double time_at(double phase) const;
  [[nodiscard]] double phase_at(double time) const;
};

/// How a clip's feet move it, in character space.
struct Gait {
  Vec3 travel = Vec3::Zero();     // a second, by its own root motion
  Vec3 treadmill = Vec3::Zero();  // a second, by the ground that an in-place clip pushes back
  std::vector<Cue> footsteps;
  std::optional<StepCycle> cycle;  // if it gets anywhere, by left and right steps in turn

  [[nodiscard]] Vec3 velocity() const { return travel + treadmill; }
};

/// `travel` is the clip's mean velocity. Without an anatomy, that is all that is known.
Gait measure_gait(const PreparedClip& keys, const Armature& armature, const Vec3& travel);

}  // namespace marrow
