#include "cleanup/one_euro.h"

#include <vector>

#include "base/rotation.h"

namespace marrow {
namespace {

constexpr double kRestCutoffHz = 1.5;
constexpr double kCutoffHzPerDegreePerSecond = 0.02;
constexpr double kSpeedCutoffHz = 5;

double gain(double cutoff_hz, double fps) {
  return 1 / (1 + fps / (2 * std::numbers::pi * cutoff_hz));
}

}  // namespace

void one_euro_filter(std::span<const std::span<Quat>> tracks, double fps) {
  const double speed_gain = gain(kSpeedCutoffHz, fps);
  std::vector<double> speeds(tracks.size());
  std::vector<double> gains(tracks.size());
  // Each step waits for the one before, so the tracks take turns, and their steps overlap.
  for (size_t f = 1; !tracks.empty() && f < tracks[0].size(); ++f) {
    for (size_t t = 0; t < tracks.size(); ++t) {
      speeds[t] += speed_gain * (degrees_between(tracks[t][f - 1], tracks[t][f]) * fps - speeds[t]);
      gains[t] = gain(kRestCutoffHz + kCutoffHzPerDegreePerSecond * speeds[t], fps);
    }
    for (size_t t = 0; t < tracks.size(); ++t)
      tracks[t][f] = slerp(tracks[t][f - 1], tracks[t][f], gains[t]);
  }
}

}  // namespace marrow
