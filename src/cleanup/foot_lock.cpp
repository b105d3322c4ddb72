#include "cleanup/foot_lock.h"

#include <optional>

#include "base/statistics.h"

namespace marrow {
namespace {

constexpr double kEaseSeconds = 4.0 / 30;
// Snapping a leg further than this looks worse than the slide.
constexpr double kMaxPullMetres = 0.04;

std::optional<Vec3> planted_spot(std::span<const LegPose> leg, const Flags& seen, Run run) {
  Vec3 spot;
  for (int axis = 0; axis < 3; ++axis) {
    Track values;
    for (size_t f = run.begin; f < run.end; ++f) {
      if (seen[f]) values.push_back(leg[f].ankle[axis]);
    }
    if (values.empty()) return std::nullopt;
    spot[axis] = median(std::move(values));
  }
  return spot;
}

}  // namespace

void lock_foot(std::span<LegPose> leg, const Flags& seen, const Flags& held, double fps,
               Corrections& pulls) {
  const auto ease_steps = static_cast<double>(frames_in(kEaseSeconds, fps) + 1);
  for (const Run run : runs_of(held)) {
    const std::optional<Vec3> spot = planted_spot(leg, seen, run);
    if (!spot) continue;
    for (size_t f = run.begin; f < run.end; ++f) {
      const double pull = horizontal_distance(*spot, leg[f].ankle);
      if (pull > kMaxPullMetres) continue;
      const auto from_edge = static_cast<double>(std::min(f - run.begin + 1, run.end - f));
      const double weight = std::min(1.0, from_edge / ease_steps);
      if (reach(leg[f], leg[f].ankle + (*spot - leg[f].ankle) * weight)) pulls.add(pull * weight);
    }
  }
}

}  // namespace marrow
