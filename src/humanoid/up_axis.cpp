#include "humanoid/up_axis.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow {
namespace {

// In legs, or in the size of a skeleton with none: what touches zero is between these.
constexpr double kDeepestTouch = -0.08;
constexpr double kHighestTouch = 0.2;
// Cosines, on average: of a body that stands, and of its soles.
constexpr double kStandingCosine = 0.7;
constexpr double kFlatCosine = 0.8;
// Where it could as well be lying on the expected floor, its soles must be this flat.
constexpr double kVeryFlatCosine = 0.97;
constexpr double kLeastPlantedShare = 0.3;
constexpr double kMostShare = 0.6;

bool touches(double height) { return height > kDeepestTouch && height < kHighestTouch; }

double mean_of(const Footing& footing, FunctionRef<double(const Moment&)> measure) {
  double sum = 0;
  for (const Moment& moment : footing.moments()) sum += measure(moment);
  return sum / static_cast<double>(footing.moments().size());
}

Vec3 body_line(const Moment& moment) {
  return unit(2 * moment.shoulders - moment.feet[0].ankle - moment.feet[1].ankle);
}

}  // namespace

Vec3 up_axis_of_body(const Footing& footing, const Vec3& expected) {
  Vec3 line = Vec3::Zero();
  for (const Moment& moment : footing.moments()) line += body_line(moment);
  Vec3 axis = nearest_axis(line);
  if (axis == expected ||
      line.dot(axis) < kStandingCosine * static_cast<double>(footing.moments().size()))
    return expected;
  const double leg = footing.leg();
  const double flatness =
      mean_of(footing, [&](const Moment& m) { return footing.lower_foot(m, axis).up.dot(axis); });
  const std::vector<const Moment*> plants = footing.plants(axis);
  const bool is_planted = static_cast<double>(plants.size()) >
                          kLeastPlantedShare * static_cast<double>(footing.moments().size());
  const auto mostly = [&](FunctionRef<bool(const Moment&)> holds) {
    return mean_of(footing, [&](const Moment& m) { return holds(m) ? 1.0 : 0.0; }) > kMostShare;
  };
  const bool is_on_zero =
      mostly([&](const Moment& m) { return touches(footing.underside(m, axis) / leg); });
  const bool rests_on_expected =
      mostly([&](const Moment& m) { return touches(footing.underside(m, expected) / leg); });
  const bool is_under_expected =
      mostly([&](const Moment& m) { return footing.underside(m, expected) < kDeepestTouch * leg; });
  if (is_on_zero && (!rests_on_expected || flatness > kVeryFlatCosine)) return axis;
  if (!is_planted || flatness < kFlatCosine) return expected;
  return is_under_expected || (!rests_on_expected && footing.walks(plants, axis)) ? axis : expected;
}

Vec3 up_axis_of_shape(const Figure& figure, double size) {
  // Exporters use these two, and Y more often.
  constexpr std::array<double, 6> kPriors{-0.75, 0.3, 0, -0.75, -0.75, -0.75};
  Vec3 best = Vec3::UnitY();
  double best_score = -1;
  for (int i = 0; i < 6; ++i) {
    const Vec3 axis = Vec3::Unit(i % 3) * (i < 3 ? 1 : -1);
    const double score = kPriors[i] + mean_over(figure.samples(), [&](const Pose& pose) {
                           double lowest = INFINITY;
                           for (int32_t j = 0; j < figure.joint_count(); ++j)
                             lowest = std::min(lowest, pose.positions[j].dot(axis));
                           return touches(lowest / size) ? 1.1 : 0;
                         });
    if (score <= best_score) continue;
    best = axis;
    best_score = score;
  }
  return best;
}

}  // namespace marrow
