#include "contacts/holds.h"

#include <algorithm>

#include "base/function_ref.h"
#include "base/rotation.h"
#include "cleanup/tracks.h"

namespace marrow {
namespace {

// So much of the performer's own slide is taken out too. More would pull a shuffle out of shape.
constexpr double kMostSlackMetres = 0.02;
constexpr double kLeastHold = 0.05;
constexpr double kTrembleSeconds = 0.06;
constexpr double kMostTrembleMetres = 0.005;

}  // namespace

std::vector<Vec3> shifts_that_hold(std::span<const HeldStep> steps, bool repeats) {
  const size_t count = steps.size();
  std::vector<Vec3> shifts(count, Vec3::Zero());
  const auto is_free = [](const HeldStep& step) { return step.weight < kLeastHold; };
  // In a loop, a stance may run on through the end.
  const size_t start = repeats ? std::ranges::find_if(steps, is_free) - steps.begin() : 0;
  const auto at = [&](size_t i) { return (start + i) % count; };
  for (size_t first = 0, end = 0; first < count; first = ++end) {
    Vec3 slack = Vec3::Zero();
    Vec3 shift = Vec3::Zero();
    Vec3 sum = Vec3::Zero();
    double weights = 0;
    for (; end < count && !is_free(steps[at(end)]); ++end) {
      const HeldStep& step = steps[at(end)];
      const double link =
          end == first ? 0 : smooth_ramp(std::min(step.weight, steps[at(end - 1)].weight), 0, 0.5);
      const Vec3 before = slack;
      slack -= step.performed * link;
      slack *= std::min(1.0, kMostSlackMetres / (slack.norm() + 1e-12));
      shift += (step.performed - step.own) * link + slack - before;
      shifts[at(end)] = shift;
      sum += shift * step.weight;
      weights += step.weight;
    }
    // Held all through a loop, it must come back to where it began.
    const Vec3 drift = repeats && end - first == count ? shift : Vec3::Zero();
    for (size_t i = first; i < end; ++i)
      shifts[at(i)] -=
          sum / weights + drift * (static_cast<double>(i) / static_cast<double>(count) - 0.5);
  }
  return shifts;
}

std::vector<Vec3> shifts_that_steady(std::span<const HeldStep> steps, double fps) {
  std::vector<Vec3> shifts = shifts_that_hold(steps, false);
  const size_t half = frames_in(kTrembleSeconds, fps);
  Track track(steps.size());
  const auto averaged = [&](FunctionRef<double(size_t)> value) {
    for (size_t f = 0; f < steps.size(); ++f) track[f] = steps[f].weight * value(f);
    return moving_average(moving_average(track, half), half);
  };
  const Track weights = averaged([](size_t) { return 1; });
  const Track xs = averaged([&](size_t f) { return shifts[f].x(); });
  const Track zs = averaged([&](size_t f) { return shifts[f].z(); });
  for (size_t f = 0; f < steps.size(); ++f) {
    const Vec3 tremble = shifts[f] - Vec3(xs[f], 0, zs[f]) / (weights[f] + 1e-12);
    const double inside = smooth_ramp(static_cast<double>(std::min(f, steps.size() - 1 - f)), 0,
                                      static_cast<double>(2 * half));
    shifts[f] = tremble *
                (inside * steps[f].weight * weights[f] /
                 std::sqrt(1 + tremble.squaredNorm() / (kMostTrembleMetres * kMostTrembleMetres)));
  }
  return shifts;
}

}  // namespace marrow
