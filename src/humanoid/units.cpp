#include "humanoid/units.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

/// Costs are negative logarithms of likelihood, so one of 1 is nearly three times less likely.
struct Unit {
  const char* name;
  double metres;
  double rarity;
};
constexpr std::array<Unit, 7> kUnits{{{"m", 1, 0},
                                      {"cm", 0.01, 0},
                                      {"mm", 0.001, 0.3},
                                      {"in", 0.0254, 0.6},
                                      {"cmu", 0.0254 / 0.45, 0.6},
                                      {"dm", 0.1, 1},
                                      {"ft", 0.3048, 1.2}}};

// From hip to ankle. Spreads are of the logarithm.
constexpr double kAdultLegMetres = 0.84;
constexpr double kAdultSpread = 0.1;
constexpr double kSmallestChildLegMetres = 0.4;  // at three years
constexpr double kSmallChildSpread = 0.08;
constexpr double kChildRarity = 1.5;
// Modelled giants and dolls exist, so a far misfit costs only in step with its size.
constexpr double kQuadraticUpTo = 3;

constexpr double kGravity = 9.81;
constexpr double kGravitySpread = 0.25;
// Long enough to see through noise, and short enough to fit in a hop.
constexpr double kFallSeconds = 0.1;
constexpr double kAirborneLegs = 0.06;
// A walker's step takes time with the root of the leg's length, as a pendulum's swing does.
constexpr double kAdultStepSeconds = 0.55;
constexpr double kPaceSpread = 0.5;
constexpr double kLeastStrideLegs = 0.25;
constexpr size_t kLeastSteps = 3;

constexpr double kDoubtfulMargin = 1;
// The motion is looked at only where it could change the answer or the doubt.
constexpr double kSettledMargin = 6;

double misfit(double ratio, double spread) {
  const double spreads = std::abs(std::log(ratio)) / spread;
  return spreads < kQuadraticUpTo ? spreads * spreads / 2
                                  : kQuadraticUpTo * (spreads - kQuadraticUpTo / 2);
}

double size_cost(double leg_metres) {
  const double adult = misfit(leg_metres / kAdultLegMetres, kAdultSpread);
  if (leg_metres > kAdultLegMetres) return adult;
  const double small =
      misfit(std::min(leg_metres / kSmallestChildLegMetres, 1.0), kSmallChildSpread);
  return std::min(adult, kChildRarity + small);
}

/// The leg's length in metres, as the motion shows it. Zero where it does not.
struct Dynamics {
  double by_gravity = 0;
  double by_pace = 0;
};

Dynamics dynamics_of(const Clip& clip, const Humanoid& body, double leg, const Vec3& up) {
  const auto& [left, right] = body.sides;
  WorldPose pose(clip);
  std::vector<double> hips, ankles, steps;
  double lead = 0;
  size_t last_step = 0;
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    const auto at = [&](int32_t joint) -> const Vec3& { return pose.positions()[joint]; };
    hips.push_back(at(body.hips).dot(up) / leg);
    ankles.push_back(std::min(at(left.foot).dot(up), at(right.foot).dot(up)) / leg);
    const Vec3 ahead = unit(cross(at(left.upper_leg) - at(right.upper_leg), up));
    const double stride = (at(left.foot) - at(right.foot)).dot(ahead) / leg;
    if (std::abs(stride) < kLeastStrideLegs || stride * lead > 0) continue;
    if (lead != 0 && last_step > 0)
      steps.push_back(static_cast<double>(f - last_step) * clip.frame_time);
    last_step = lead != 0 ? f : 0;
    lead = stride;
  }
  const double floor = quantile(ankles, 0.1) + kAirborneLegs;
  const auto half = static_cast<size_t>(std::max(1.0, std::round(kFallSeconds / clip.frame_time)));
  const double seconds = static_cast<double>(half) * clip.frame_time;
  std::vector<double> falls;
  for (size_t f = half; f + half < clip.frame_count; ++f) {
    const double fall = (2 * hips[f] - hips[f - half] - hips[f + half]) / (seconds * seconds);
    // The top of a jump, with the feet well off the floor and back on it soon.
    const bool is_top =
        hips[f] >= hips[f - 1] && hips[f] > hips[f + 1] && ankles[f] > floor + kAirborneLegs;
    if (is_top && std::min(ankles[f - half], ankles[f + half]) > floor && fall > kGravity / 3)
      falls.push_back(fall);
  }
  if (!falls.empty()) return {.by_gravity = kGravity / median(falls)};
  const bool runs = quantile(ankles, 0.85) > floor;
  if (runs || steps.size() < kLeastSteps - 1) return {};
  const double pace = median(steps) / kAdultStepSeconds;
  return {.by_pace = kAdultLegMetres * pace * pace};
}

}  // namespace

double units_of_person(const Clip& clip, const Humanoid& body, const BodyFrames& frames,
                       const Vec3& up, Warnings& warnings) {
  const double leg = frames.leg_length;
  Dynamics seen;
  const auto cost = [&](const Unit& unit) {
    const double metres = leg * unit.metres;
    return unit.rarity + size_cost(metres) +
           (seen.by_gravity > 0 ? misfit(metres / seen.by_gravity, kGravitySpread) : 0) +
           (seen.by_pace > 0 ? misfit(metres / seen.by_pace, kPaceSpread) : 0);
  };
  std::array<const Unit*, 2> best{};
  const auto margin = [&] {
    best = {};
    for (const Unit& unit : kUnits) {
      if (best[1] == nullptr || cost(unit) < cost(*best[1])) best[1] = &unit;
      if (best[0] == nullptr || cost(unit) < cost(*best[0])) std::swap(best[0], best[1]);
    }
    return cost(*best[1]) - cost(*best[0]);
  };
  if (margin() < kSettledMargin) seen = dynamics_of(clip, body, leg, up);
  if (margin() < kDoubtfulMargin) {
    const auto centimetres = [&](const Unit* unit) { return std::round(100 * leg * unit->metres); };
    warnings.push_back(
        {"units-assumed",
         join({"its units were taken for ", best[0]->name, ", which gives legs of ",
               centimetres(best[0]), " cm, but could be ", best[1]->name, " (",
               centimetres(best[1]), " cm). If so, give --units ", best[1]->name, "."})});
  }
  return best[0]->metres;
}

double units_of_shape(double size) {
  // Centimetres win wherever plausible.
  const auto cost = [&](const Unit& unit) {
    return std::abs(std::log(size * unit.metres / kAdultLegMetres)) -
           (unit.metres == 0.01 ? std::log(1.5) : 0);
  };
  return std::ranges::min(std::span(kUnits).first(3), {}, cost).metres;
}

}  // namespace marrow
