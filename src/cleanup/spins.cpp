#include "cleanup/spins.h"

#include "base/rotation.h"
#include "cleanup/tracks.h"

namespace marrow {
namespace {

// Video estimators wind the root through a whole turn in a few frames when yaw wraps.
constexpr double kMaxTurnDegreesPerSecond = 750;

}  // namespace

size_t repair_spins(std::span<std::vector<Quat>> world, size_t hips, double fps) {
  const std::vector<Quat>& root = world[hips];
  Flags too_fast(root.size());
  for (size_t f = 1; f < root.size(); ++f) {
    too_fast[f] = degrees_between(root[f - 1], root[f]) > kMaxTurnDegreesPerSecond / fps;
  }
  size_t repaired = 0;
  for (const Run spin : runs_of(too_fast)) {
    if (spin.end == root.size()) break;  // nothing sound to aim at
    const auto steps = static_cast<double>(spin.length() + 1);
    for (size_t f = spin.begin; f < spin.end; ++f) {
      const double t = static_cast<double>(f - spin.begin + 1) / steps;
      const Quat correction = slerp(root[spin.begin - 1], root[spin.end], t) * root[f].conjugate();
      for (std::vector<Quat>& track : world) {
        if (!track.empty()) track[f] = correction * track[f];
      }
    }
    repaired += spin.length();
  }
  return repaired;
}

}  // namespace marrow
