#include "cleanup/stance.h"

#include <cmath>

namespace marrow {
namespace {

struct Gate {
  double height_metres;  // above the ankle's own local low
  double speed_metres_per_second;
  double min_seconds;
};

// Generous, or the ground line would have nothing to stand on during footwork.
constexpr Gate kSupportGate{0.16, 1.0, 4.0 / 30};
// Strict, because the lock pins what passes.
constexpr Gate kContactGate{0.06, 0.6, 3.0 / 30};
constexpr double kContactPatchMetres = 0.03;
constexpr double kBelowKneeMetres = 0.05;

/// Cuts each run wherever the ankle leaves a small patch of floor, and drops the short pieces.
/// Judged over a run, stillness survives noise that would defeat a speed test.
Flags keep_stationary(const Flags& low, std::span<const LegPose> leg, size_t min_length) {
  Flags kept(low.size());
  for (const Run run : runs_of(low)) {
    for (Run piece{run.begin, run.begin}; piece.begin < run.end; piece.begin = piece.end) {
      Eigen::AlignedBox2d patch;
      for (; piece.end < run.end; ++piece.end) {
        patch.extend(Eigen::Vector2d(leg[piece.end].ankle.x(), leg[piece.end].ankle.z()));
        if (patch.sizes().norm() > kContactPatchMetres) break;
      }
      if (piece.length() >= min_length) set_run(kept, piece, true);
    }
  }
  return kept;
}

}  // namespace

Stance detect_stance(const LowerBody& body, double fps) {
  Stance stance;
  for (size_t side = 0; side < 2; ++side) {
    const std::vector<LegPose>& leg = body.legs[side];
    Track height(leg.size());
    std::ranges::transform(leg, height.begin(), [](const LegPose& pose) { return pose.ankle.y(); });
    const Track low = moving_minimum(height, frames_in(kLocalLowReachSeconds, fps));
    const Track speed = rate_of_change(height, frames_in(kSpeedReachSeconds, fps), fps);
    const auto passing = [&](const Gate& gate) {
      Flags flags(leg.size());
      for (size_t f = 0; f < leg.size(); ++f) {
        flags[f] = height[f] - low[f] < gate.height_metres &&
                   std::abs(speed[f]) < gate.speed_metres_per_second &&
                   height[f] < leg[f].knee.y() - kBelowKneeMetres;
      }
      remove_flicker(flags, frames_in(gate.min_seconds, fps));
      return flags;
    };
    stance.support[side] = passing(kSupportGate);
    stance.contact[side] =
        keep_stationary(passing(kContactGate), leg, frames_in(kContactGate.min_seconds, fps));
  }
  return stance;
}

}  // namespace marrow
