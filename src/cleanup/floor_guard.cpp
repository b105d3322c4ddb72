#include "cleanup/floor_guard.h"

#include "base/statistics.h"

namespace marrow {
namespace {

constexpr double kTouchMetres = 0.05;
constexpr double kMinTouchShare = 0.05;
constexpr double kFallbackQuantile = 0.1;
// Dips come in bursts of about a tenth of a second; answering each frame alone shakes the knee.
constexpr double kEnvelopeReachSeconds = 2.0 / 30;
constexpr double kNegligibleMetres = 1e-6;

}  // namespace

double settle_on_floor(LowerBody& body) {
  const Track soles = body.lowest_soles();
  Track touches = soles;
  std::erase_if(touches, [](double height) { return height >= kTouchMetres; });
  const bool enough =
      static_cast<double>(touches.size()) > static_cast<double>(soles.size()) * kMinTouchShare;
  const double floor = enough ? median(std::move(touches)) : quantile(soles, kFallbackQuantile);
  for (size_t f = 0; f < body.frames(); ++f) body.raise(f, -floor);
  return -floor;
}

Track smooth_envelope(std::span<const double> depths, size_t half) {
  // After widening, all that a frame's average covers is at least that frame's depth.
  Track widened = moving_maximum(depths, half);
  for (double& depth : widened) depth = std::max(depth, 0.0);
  Track envelope = moving_average(widened, half);
  // Rounding must not break the promise.
  for (size_t f = 0; f < depths.size(); ++f) envelope[f] = std::max(envelope[f], depths[f]);
  return envelope;
}

FloorCorrections keep_above_floor(LowerBody& body, double fps) {
  FloorCorrections made;
  for (std::vector<LegPose>& leg : body.legs) {
    Track depths(leg.size());
    for (size_t f = 0; f < leg.size(); ++f) depths[f] = -leg[f].sole_height();
    const Track lifts = smooth_envelope(depths, frames_in(kEnvelopeReachSeconds, fps));
    for (size_t f = 0; f < leg.size(); ++f) {
      if (lifts[f] > kNegligibleMetres && reach(leg[f], leg[f].ankle + Vec3(0, lifts[f], 0))) {
        made.legs.add(lifts[f]);
      }
    }
  }
  for (size_t f = 0; f < body.frames(); ++f) {
    const double depth = -body.lowest_sole(f);
    if (depth <= kNegligibleMetres) continue;
    body.raise(f, depth);
    made.body.add(depth);
  }
  return made;
}

}  // namespace marrow
