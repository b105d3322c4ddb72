#include "ik/people/grounding.h"

#include <cmath>

#include "ik/landmarks/spline.h"

namespace marrow::ik {
namespace {

// In legs: a joint that is this much higher than the lowest bears 1/e as much.
constexpr double kBearingHeight = 0.02;
// How far any joint but a toe's is above a toe's when it touches the floor.
constexpr double kFleshLegs = 0.06;
constexpr SplineTimes kShiftTimes{0.04, INFINITY};

}  // namespace

std::vector<Vec3> stand_on_ground(Clip& clip, const Humanoid& body, double leg_length) {
  const size_t joints = clip.skeleton.size();
  const std::vector<Vec3> positions = joint_positions(clip);
  std::vector<double> flesh(joints, kFleshLegs * leg_length);
  for (const BodySide& side : body.sides) flesh[side.toes] = 0;
  std::vector<Vec3> shifts(clip.frame_count);
  Vec3 travel = Vec3::Zero();
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span now(&positions[f * joints], joints);
    const std::span before(&positions[(f > 0 ? f - 1 : f) * joints], joints);
    double lowest = INFINITY;
    for (size_t j = 0; j < joints; ++j) lowest = std::min(lowest, now[j].y() - flesh[j]);
    Vec3 slide = Vec3::Zero();
    double total = 0;
    for (size_t j = 0; j < joints; ++j) {
      const double load =
          std::exp((lowest + flesh[j] - now[j].y()) / (kBearingHeight * leg_length));
      slide += load * (now[j] - before[j]);
      total += load;
    }
    travel -= slide / total;
    shifts[f] = {travel.x(), -lowest, travel.z()};
  }
  shifts = spline_through(shifts, std::vector(shifts.size(), 1.0), clip.frame_time, kShiftTimes);
  for (size_t f = 0; f < clip.frame_count; ++f) clip.translations[f] += shifts[f];
  return shifts;
}

}  // namespace marrow::ik
