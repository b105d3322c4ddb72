#include "cleanup/plant.h"

#include <cmath>

#include "base/rotation.h"
#include "cleanup/floor_guard.h"

namespace marrow {
namespace {

/// Zero up to `from`, one from `to`, and smooth between.
struct Ramp {
  double from;
  double to;
  double operator()(double value) const { return smooth_ramp(value, from, to); }
};

constexpr Ramp kMovingMetresPerSecond{0.15, 0.6};
constexpr Ramp kLiftedMetres{0.04, 0.1};
// A planted foot this far off the floor stands on something else.
constexpr Ramp kOffFloorMetres{0.06, 0.11};
constexpr Ramp kHipOverAnkleMetres{0.08, 0.25};

constexpr double kPlantSpeedSeconds = 0.04;
constexpr double kBlendSeconds = 0.06;
constexpr double kLevelSeconds = 0.15;
// Near straight, a knee bends ten degrees for a centimetre, so a sole may hover by this much.
constexpr double kHoverMetres = 0.012;
// What holding a foot has put aside is paid back over this much of its next swing.
constexpr double kRepayMetres = 0.2;
constexpr double kDriftWeight = 0.05;  // against one planted foot
constexpr double kMaxHoldMetres = 0.06;
constexpr double kMaxHipDropMetres = 0.04;

Track speeds(std::span<const SourceFoot> foot, Vec3 SourceFoot::* point, double fps) {
  const size_t reach = frames_in(kPlantSpeedSeconds, fps);
  Track out(foot.size());
  for (size_t f = 0; f < foot.size(); ++f) {
    const size_t before = f - std::min(f, reach);
    const size_t after = std::min(f + reach, foot.size() - 1);
    out[f] = (foot[after].*point - foot[before].*point).norm() * fps /
             static_cast<double>(std::max<size_t>(1, after - before));
  }
  return out;
}

Track eased(const Track& track, double seconds, double fps) {
  const size_t half = frames_in(seconds / 2, fps);
  return moving_average(moving_average(track, half), half);
}

double standing_share(const SourceFeet& source, size_t frame) {
  return kHipOverAnkleMetres(std::max(source[0][frame].hip_height, source[1][frame].hip_height));
}

/// Moves each standing frame so that its lowest sole is where the source has it.
double match_soles(LowerBody& body, const SourceFeet& source) {
  double largest = 0;
  for (size_t f = 0; f < body.frames(); ++f) {
    const double gap = std::min(source[0][f].sole, source[1][f].sole) - body.lowest_sole(f);
    const double move = standing_share(source, f) * gap;
    body.raise(f, move);
    largest = std::max(largest, std::abs(move));
  }
  return largest;
}

/// How far a planted sole should rise: to the floor if it is near it, else to the source's height.
double sole_error(const LegPose& leg, const SourceFoot& source) {
  return source.sole * kOffFloorMetres(source.sole) - leg.sole_height();
}

/// Moves the body so that its lower planted foot is where it should be.
double level_on_planted(LowerBody& body, const SourceFeet& source, const Pair<Track>& planted,
                        double fps) {
  Track errors(body.frames());
  Track weights(body.frames());
  for (size_t f = 0; f < body.frames(); ++f) {
    for (size_t s = 0; s < 2; ++s) {
      const double error = sole_error(body.legs[s][f], source[s][f]);
      const double lower_other = sole_error(body.legs[1 - s][f], source[1 - s][f]) - error;
      const double weight =
          planted[s][f] * (1 - planted[1 - s][f] * smooth_ramp(lower_other, 0, kHoverMetres / 2));
      errors[f] += weight * error;
      weights[f] += weight;
    }
  }
  errors = eased(errors, kLevelSeconds, fps);
  weights = eased(weights, kLevelSeconds, fps);
  // With no foot planted, go by the lows that last longer than a jump.
  const size_t reach = frames_in(kLocalLowReachSeconds, fps);
  Track drift = moving_maximum(moving_minimum(body.lowest_soles(), reach), reach);
  for (size_t f = 0; f < body.frames(); ++f) {
    drift[f] *= (1 - kOffFloorMetres(drift[f])) * standing_share(source, f);
  }
  drift = eased(drift, kLevelSeconds, fps);
  double largest = 0;
  for (size_t f = 0; f < body.frames(); ++f) {
    const double move = (errors[f] - kDriftWeight * drift[f]) / (weights[f] + kDriftWeight);
    body.raise(f, move);
    largest = std::max(largest, std::abs(move));
  }
  return largest;
}

/// Where each ankle must go, on the level, for the foot's resting point to stay still.
std::vector<Vec3> held_ankles(std::span<const LegPose> leg, std::span<const SourceFoot> source,
                              const Track& planted, double fps, Corrections& pulls) {
  const Track ankle_speeds = speeds(source, &SourceFoot::ankle, fps);
  const Track ball_speeds = speeds(source, &SourceFoot::ball, fps);
  std::vector<Vec3> goals = ankles_of(leg);
  Vec3 held = Vec3::Zero();
  for (size_t f = 1; f < leg.size(); ++f) {
    // A foot rests on its ball once the heel lifts.
    const double ankle2 = ankle_speeds[f] * ankle_speeds[f];
    const double on_ball = ankle2 / (ankle2 + ball_speeds[f] * ball_speeds[f] + 1e-9);
    const Vec3 slide =
        (leg[f].ankle - leg[f - 1].ankle) * (1 - on_ball) + (leg[f].toe - leg[f - 1].toe) * on_ball;
    const double own_slide = std::min(horizontal_distance(source[f].ankle, source[f - 1].ankle),
                                      horizontal_distance(source[f].ball, source[f - 1].ball));
    const double weight = std::min(planted[f], planted[f - 1]);
    held -= Vec3(slide.x(), 0, slide.z()) * weight;
    // Even while planted it may creep back, by less than the source itself slides.
    held *=
        std::max(0.0, 1 - own_slide * std::lerp(1 / kRepayMetres, 0.7 / kMaxHoldMetres, weight));
    held *= std::min(1.0, kMaxHoldMetres / (held.norm() + 1e-12));
    if (weight > 0.5) pulls.add(held.norm());
    goals[f] += held;
  }
  return goals;
}

/// Brings planted soles down to their level, and keeps every sole out of the floor.
void set_heights(std::vector<Vec3>& goals, std::span<const LegPose> leg,
                 std::span<const SourceFoot> source, const Track& planted, double fps,
                 Corrections& lifts) {
  Track rises(leg.size());
  for (size_t f = 0; f < leg.size(); ++f) {
    const double error = sole_error(leg[f], source[f]);
    rises[f] = planted[f] * (error > 0 ? error : std::min(0.0, error + kHoverMetres));
  }
  rises = eased(rises, kBlendSeconds, fps);
  Track depths(leg.size());
  for (size_t f = 0; f < leg.size(); ++f) depths[f] = -leg[f].sole_height() - rises[f];
  depths = smooth_envelope(depths, frames_in(kBlendSeconds / 2, fps));
  for (size_t f = 0; f < leg.size(); ++f) {
    goals[f].y() += rises[f] + depths[f];
    if (rises[f] + depths[f] > 1e-3) lifts.add(rises[f] + depths[f]);
  }
}

/// Lowers the hips where a planted foot would be out of reach.
void bring_within_reach(LowerBody& body, const Pair<std::vector<Vec3>>& goals,
                        const Pair<Track>& planted, double fps) {
  Track drops(body.frames());
  for (size_t s = 0; s < 2; ++s) {
    for (size_t f = 0; f < body.frames(); ++f) {
      const LegPose& leg = body.legs[s][f];
      const double excess = (goals[s][f] - leg.hip).norm() - leg.longest_reach();
      drops[f] = std::max(drops[f], planted[s][f] * std::min(1.1 * excess, kMaxHipDropMetres));
    }
  }
  drops = smooth_envelope(drops, frames_in(kBlendSeconds, fps));
  for (size_t f = 0; f < body.frames(); ++f) body.raise(f, -drops[f]);
}

}  // namespace

Track planted_weights(std::span<const SourceFoot> foot, double fps) {
  const Track ankle_speeds = speeds(foot, &SourceFoot::ankle, fps);
  const Track ball_speeds = speeds(foot, &SourceFoot::ball, fps);
  Track weights(foot.size());
  for (size_t f = 0; f < foot.size(); ++f) weights[f] = foot[f].sole;
  const Track low = moving_minimum(weights, frames_in(kLocalLowReachSeconds, fps));
  for (size_t f = 0; f < foot.size(); ++f) {
    weights[f] = (1 - kMovingMetresPerSecond(std::min(ankle_speeds[f], ball_speeds[f]))) *
                 (1 - kLiftedMetres(foot[f].sole - std::max(low[f], 0.0))) *
                 kHipOverAnkleMetres(foot[f].hip_height);
  }
  return weights;
}

Stance stance_from(const Pair<Track>& planted) {
  Stance stance;
  for (size_t s = 0; s < 2; ++s) {
    for (const double weight : planted[s]) {
      stance.support[s].push_back(weight > 0.1);
      stance.contact[s].push_back(weight > 0.75);
    }
  }
  return stance;
}

PlantingReport plant_feet(LowerBody& body, const SourceFeet& source, const Pair<Track>& planted,
                          double fps) {
  PlantingReport report;
  report.reseat_max = match_soles(body, source);
  report.level_max = level_on_planted(body, source, planted, fps);
  Pair<std::vector<Vec3>> goals;
  for (size_t s = 0; s < 2; ++s) {
    goals[s] = held_ankles(body.legs[s], source[s], planted[s], fps, report.pulls);
    set_heights(goals[s], body.legs[s], source[s], planted[s], fps, report.lifts);
  }
  bring_within_reach(body, goals, planted, fps);
  for (size_t f = 0; f < body.frames(); ++f) {
    for (size_t s = 0; s < 2; ++s) reach_on_hinge(body.legs[s][f], goals[s][f]);
    body.raise(f, std::max(0.0, -body.lowest_sole(f)));
  }
  return report;
}

}  // namespace marrow
