#include "cleanup/one_euro.h"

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

void one_euro_filter(std::span<Quat> track, double fps) {
  const double speed_gain = gain(kSpeedCutoffHz, fps);
  double speed = 0;
  for (size_t f = 1; f < track.size(); ++f) {
    speed += speed_gain * (degrees_between(track[f - 1], track[f]) * fps - speed);
    const double cutoff = kRestCutoffHz + kCutoffHzPerDegreePerSecond * speed;
    track[f] = slerp(track[f - 1], track[f], gain(cutoff, fps));
  }
}

}  // namespace marrow
