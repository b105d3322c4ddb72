#include "humanoid/floor.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

// Lengths here are in legs. The first is less than a stair's step.
constexpr double kOneLevel = 0.13;
constexpr double kNearZero = 0.08;
constexpr double kMaxDip = 0.25;
// Any higher, and a body that does not walk is on something: a stool, a bed or a bar.
constexpr double kMostHover = 0.28;
// A body's thickness is not known more nearly than this.
constexpr double kLyingTolerance = 0.08;
// Running or shuffling plants no foot for long. Between these shares of the samples, trust in the
// plants grows by degrees, so that one more or less cannot move the floor far.
constexpr double kFewPlants = 0.1;
constexpr double kManyPlants = 0.35;

// An uneven floor rises by this much, and this share of the plants' variance follows a line.
constexpr double kLeastRise = 0.12;
constexpr double kLeastSteadiness = 0.8;
// A tilt is 3 degrees or more, and the planted soles agree with it within 8.
constexpr double kLeastTiltSine = 0.052;
constexpr double kSolesAgreeCosine = 0.99;

double sole_of(const Footing& footing, const Moment& moment, const Vec3& up) {
  return footing.sole(footing.lower_foot(moment, up), up);
}

/// The lowest level that the feet stand on.
double standing_level(const std::vector<double>& standing, std::vector<double> planted,
                      double leg) {
  // Feet that mostly stand near the file's own zero do so on the floor, whatever their dips.
  const auto floor_of = [&](double usual, double low, double otherwise) {
    return std::abs(usual) < kNearZero * leg && usual - low < kMaxDip * leg ? usual : otherwise;
  };
  const double low = quantile(standing, 0.15);
  const double by_standing = floor_of(quantile(standing, 0.35), low, low);
  const double share = static_cast<double>(planted.size()) / static_cast<double>(standing.size());
  const double usual_plant = median(planted);
  const double low_plant = quantile(planted, 0.06);
  std::erase_if(planted, [&](double height) { return height > low_plant + kOneLevel * leg; });
  const double by_plants = floor_of(usual_plant, low_plant, median(planted));
  const double trust = std::clamp((share - kFewPlants) / (kManyPlants - kFewPlants), 0.0, 1.0);
  return by_standing + trust * (by_plants - by_standing);
}

struct Trend {
  double slope = 0;
  double steadiness = 0;  // the share of the variance that the line explains
};

Trend trend_of(std::span<const double> xs, std::span<const double> ys) {
  const auto count = static_cast<double>(xs.size());
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  for (size_t i = 0; i < xs.size(); ++i) {
    x += xs[i] / count;
    y += ys[i] / count;
  }
  for (size_t i = 0; i < xs.size(); ++i) {
    xx += (xs[i] - x) * (xs[i] - x);
    xy += (xs[i] - x) * (ys[i] - y);
    yy += (ys[i] - y) * (ys[i] - y);
  }
  return xx > 0 && yy > 0 ? Trend{xy / xx, xy * xy / (xx * yy)} : Trend();
}

}  // namespace

double detect_floor(const Footing& footing, const Vec3& up) {
  const double leg = footing.leg();
  std::vector<double> standing;
  std::vector<double> soles;
  std::vector<double> undersides;
  for (const Moment& moment : footing.moments()) {
    soles.push_back(sole_of(footing, moment, up));
    if (footing.stands(moment, up)) standing.push_back(soles.back());
    undersides.push_back(footing.underside(moment, up));
  }
  if (standing.empty()) {
    const double lowest = quantile(undersides, 0.1);
    const bool is_on_flesh = lowest < quantile(soles, 0.1);
    return (is_on_flesh && std::abs(lowest) < kLyingTolerance * leg) || lowest > kMostHover * leg
               ? 0
               : lowest;
  }
  const std::vector<const Moment*> plants = footing.plants(up);
  std::vector<double> planted;
  planted.reserve(plants.size());
  for (const Moment* moment : plants) planted.push_back(sole_of(footing, *moment, up));
  const double level = standing_level(standing, planted, leg);
  if (level < kMostHover * leg) return level;
  // However briefly it was on the floor, what it went on to is a platform.
  const double lowest = std::ranges::min(undersides);
  if (lowest < level - kMostHover * leg && std::abs(lowest) < kNearZero * leg) return lowest;
  return footing.walks(plants, up) ? level : 0;
}

std::optional<UnevenFloor> detect_uneven_floor(const Footing& footing, const Vec3& up) {
  const std::vector<const Moment*> plants = footing.plants(up);
  if (!footing.walks(plants, up)) return std::nullopt;
  // Only flat feet show the floor's own slope.
  Vec3 soles = Vec3::Zero();
  for (const Moment* moment : plants) soles += footing.lower_foot(*moment, up).up;
  const Vec3 start = footing.lower_foot(*plants[0], up).ankle;
  Vec3 way = Vec3::Zero();
  for (const Moment* moment : plants) {
    const Vec3 gone = across(footing.lower_foot(*moment, up).ankle - start, up);
    if (gone.norm() > way.norm()) way = gone;
  }
  way = unit(way);
  std::vector<double> times, distances, heights;
  for (const Moment* moment : plants) {
    const Moment::Foot& foot = footing.lower_foot(*moment, up);
    times.push_back(moment->time);
    distances.push_back(foot.ankle.dot(way));
    heights.push_back(footing.sole(foot, up));
  }
  const Trend in_space = trend_of(distances, heights);
  UnevenFloor floor{(quantile(heights, 0.95) - quantile(heights, 0.05)) / footing.leg()};
  if (floor.rise < kLeastRise ||
      std::max(in_space.steadiness, trend_of(times, heights).steadiness) < kLeastSteadiness)
    return std::nullopt;
  // On stairs, and where only the height drifts, the soles stay square to `up`.
  const Vec3 slope = unit(way + in_space.slope * up);
  const Vec3 normal = unit(across(soles, slope));
  if (in_space.steadiness < kLeastSteadiness || cross(normal, up).norm() < kLeastTiltSine ||
      unit(soles).dot(normal) < std::max(kSolesAgreeCosine, unit(soles).dot(up))) {
    return floor;
  }
  floor.normal = normal;
  for (size_t i = 0; i < plants.size(); ++i) heights[i] = sole_of(footing, *plants[i], normal);
  floor.height = median(heights);
  return floor;
}

}  // namespace marrow
