#include "cleanup/ground_line.h"

#include <cmath>

#include "cleanup/stance.h"

namespace marrow {
namespace {

// A jump is tall, fast and brief. Depth drift is slow, and occlusion seldom tall.
constexpr double kAirMetres = 0.05;
constexpr double kMinJumpMetres = 0.15;
constexpr double kMinTakeOffMetresPerSecond = 0.7;
constexpr double kMaxJumpSeconds = 0.9;

// Two planted soles disagree by a few centimetres; more than this is a shift of weight.
constexpr double kHandOverMetres = 0.05;
constexpr double kHandOverReachSeconds = 3.0 / 30;
// Whatever the line lies above a sole, the floor guard must take out of a leg.
constexpr double kMaxSagMetres = 0.02;
constexpr double kSmoothingReachSeconds = 1.0 / 30;

std::vector<Run> find_jumps(const Track& soles, double fps) {
  Track air = moving_minimum(soles, frames_in(kLocalLowReachSeconds, fps));
  Flags airborne(soles.size());
  for (size_t f = 0; f < soles.size(); ++f) {
    air[f] = soles[f] - air[f];
    airborne[f] = air[f] > kAirMetres;
  }
  const Track rise = rate_of_change(soles, frames_in(kSpeedReachSeconds, fps), fps);
  std::vector<Run> jumps = runs_of(airborne);
  std::erase_if(jumps, [&](Run run) {
    const auto peak = [run](std::span<const double> track) {
      return std::ranges::max(track.subspan(run.begin, run.length()));
    };
    return peak(air) < kMinJumpMetres || peak(rise) < kMinTakeOffMetresPerSecond ||
           run.length() > frames_in(kMaxJumpSeconds, fps);
  });
  return jumps;
}

/// The height of the foot that bears the body. The choice sticks, and eases from foot to foot.
Track supporting_sole(const LowerBody& body, const Pair<Flags>& support, double fps) {
  const auto sole = [&](size_t side, size_t f) { return body.legs[side][f].sole_height(); };
  Track track(body.frames());
  size_t side = sole(0, 0) <= sole(1, 0) ? 0 : 1;
  for (size_t f = 0; f < track.size(); ++f) {
    const size_t other = 1 - side;
    const bool clearly_lower = sole(other, f) < sole(side, f) - kHandOverMetres;
    if (support[other][f] && (!support[side][f] || clearly_lower)) side = other;
    track[f] = static_cast<double>(side);
  }
  // Averaged twice, a step becomes a ramp with no corners.
  const size_t reach = frames_in(kHandOverReachSeconds, fps);
  track = moving_average(moving_average(track, reach), reach);
  for (size_t f = 0; f < track.size(); ++f) track[f] = std::lerp(sole(0, f), sole(1, f), track[f]);
  return track;
}

/// The floor does not move while nobody stands on it. The clip's lowest frame is never in a jump,
/// so each has ground on one side at least.
void span_jump(Track& heights, Run jump) {
  const double take_off = heights[jump.begin > 0 ? jump.begin - 1 : jump.end];
  const double landing = jump.end < heights.size() ? heights[jump.end] : take_off;
  const auto steps = static_cast<double>(jump.length() + 1);
  for (size_t f = jump.begin; f < jump.end; ++f) {
    heights[f] = std::lerp(take_off, landing, static_cast<double>(f - jump.begin + 1) / steps);
  }
}

}  // namespace

GroundLine ground_line(const LowerBody& body, const Pair<Flags>& support, double fps) {
  const Track soles = body.lowest_soles();
  GroundLine line{supporting_sole(body, support, fps), find_jumps(soles, fps)};
  for (const Run jump : line.jumps) span_jump(line.heights, jump);
  for (size_t f = 0; f < soles.size(); ++f) {
    line.heights[f] = std::min(line.heights[f], soles[f] + kMaxSagMetres);
  }
  line.heights = moving_average(line.heights, frames_in(kSmoothingReachSeconds, fps));
  return line;
}

double level(LowerBody& body, std::span<const double> heights) {
  double largest = 0;
  for (size_t f = 0; f < body.frames(); ++f) {
    body.raise(f, -heights[f]);
    largest = std::max(largest, std::abs(heights[f]));
  }
  return largest;
}

}  // namespace marrow
