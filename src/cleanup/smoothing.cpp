#include "cleanup/smoothing.h"

#include <cmath>

#include "base/rotation.h"
#include "cleanup/tracks.h"

namespace marrow {
namespace {

constexpr double kRotationReachSeconds = 1.0 / 30;
constexpr double kTravelReachSeconds = 2.0 / 30;

}  // namespace

void smooth_rotations(std::span<Quat> track, double strength, double fps) {
  if (track.size() < 3) return;
  // Wider taps would pass every-other-frame noise, so faster clips take more passes instead.
  // The reach grows as the square root of their number.
  const double reach = kRotationReachSeconds * fps;
  const auto passes = static_cast<size_t>(std::max(1.0, std::round(reach * reach)));
  for (size_t pass = 0; pass < passes; ++pass) {
    Quat previous = track[0];
    for (size_t f = 1; f + 1 < track.size(); ++f) {
      const Quat target = midpoint(previous, track[f + 1]);
      previous = track[f];
      track[f] = slerp(previous, target, strength);
    }
  }
}

void smooth_travel(std::span<Vec3> travel, double fps) {
  Track values(travel.size());
  for (const int axis : {0, 2}) {
    for (size_t f = 0; f < travel.size(); ++f) values[f] = travel[f][axis];
    const Track smoothed = moving_average(values, frames_in(kTravelReachSeconds, fps));
    for (size_t f = 0; f < travel.size(); ++f) travel[f][axis] = smoothed[f];
  }
}

}  // namespace marrow
