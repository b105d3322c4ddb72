#include "contacts/touches.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

/// One up to `from`, zero from `to`, and smooth between.
struct Fade {
  double from;
  double to;
  double operator()(double value) const {
    return value <= from ? 1 : value >= to ? 0 : 1 - smooth_ramp(value, from, to);
  }
};

constexpr Fade kStillMetresPerSecond{0.15, 0.6};
// Above the lowest that the foot is in that second.
constexpr Fade kLowMetres{0.04, 0.1};
// A part that is still and no higher than this is on the floor. Any higher, it is on something
// else.
constexpr Fade kOnFloorMetres{0.06, 0.11};
// A foot that is this near the floor touches it, however fast it goes.
constexpr Fade kSkimmingMetres{0.01, 0.04};
// Between a foot's heel and its ball.
constexpr Fade kFlatMetres{0.02, 0.06};
// Of the hip above the ankle.
constexpr Fade kLyingMetres{0.08, 0.25};
// Capture dips under the floor by less than this. A fall into a pit goes further.
constexpr Fade kDipMetres{0.4, 0.7};

constexpr double kSpeedSeconds = 0.04;
constexpr double kLeastGroundSpeed = 0.2;

Vec3 velocity_of(std::span<const Markers> performer, size_t part, size_t frame, double fps) {
  const size_t reach = frames_in(kSpeedSeconds, fps);
  const size_t before = frame - std::min(frame, reach);
  const size_t after = std::min(frame + reach, performer.size() - 1);
  return (performer[after][part].at - performer[before][part].at) *
         (fps / static_cast<double>(std::max<size_t>(1, after - before)));
}

/// The usual velocity of the lower foot while it is down, if the body does not go with it.
Vec3 ground_velocity_of(std::span<const Markers> performer, double fps) {
  Track soles(performer.size());
  for (size_t f = 0; f < soles.size(); ++f)
    soles[f] = std::min(sole_of(performer[f], 0), sole_of(performer[f], 1));
  const double down = quantile(soles, 0.1) + kSkimmingMetres.to / 2;
  std::array<Track, 2> speeds;
  for (size_t f = 0; f < soles.size(); ++f) {
    if (soles[f] > down) continue;
    const size_t ball = part_of(sole_of(performer[f], 0) == soles[f] ? 0 : 1, kBall);
    const Vec3 velocity = velocity_of(performer, ball, f, fps);
    speeds[0].push_back(velocity.x());
    speeds[1].push_back(velocity.z());
  }
  const Vec3 ground(median(speeds[0]), 0, median(speeds[1]));
  const double travel =
      horizontal_distance(performer.front()[kSeat].at, performer.back()[kSeat].at);
  const bool is_on_the_spot =
      travel * fps < ground.norm() * static_cast<double>(performer.size()) / 2;
  return ground.norm() > kLeastGroundSpeed && is_on_the_spot ? ground : Vec3::Zero();
}

void add_foot(std::span<const Markers> performer, size_t side, double fps, bool feet_only,
              Touches& touches) {
  Track soles(performer.size());
  for (size_t f = 0; f < soles.size(); ++f) soles[f] = sole_of(performer[f], side);
  const Track lows = moving_minimum(soles, frames_in(kLocalLowReachSeconds, fps));
  const size_t heel = part_of(side, kHeel);
  const size_t ball = part_of(side, kBall);
  for (size_t f = 0; f < soles.size(); ++f) {
    const Markers& body = performer[f];
    const double heel_speed =
        (velocity_of(performer, heel, f, fps) - touches.ground_velocity).squaredNorm();
    const double ball_speed =
        (velocity_of(performer, ball, f, fps) - touches.ground_velocity).squaredNorm();
    const double lying = kLyingMetres(body[kSeat].at.y() - body[heel].at.y());
    const double on_floor = kOnFloorMetres(soles[f]);
    const double counts = 1 - lying * (feet_only ? 1 : 1 - on_floor);
    const double planted = counts *
                           kStillMetresPerSecond(std::sqrt(std::min(heel_speed, ball_speed))) *
                           kLowMetres(soles[f] - std::max(lows[f], 0.0));
    const double rests = std::max(planted, counts * kSkimmingMetres(soles[f]));
    const double height = std::max(0.0, soles[f]) * (1 - on_floor * planted);
    Touches::Frame& frame = touches.frames[f];
    for (const size_t part : {heel, ball}) {
      const double lift = body[part].underside - soles[f];
      const double flat = kFlatMetres(lift);
      frame.parts[part] = {static_cast<float>(rests * flat),
                           static_cast<float>(height + lift * (1 - flat))};
    }
    frame.parts[heel].holds = static_cast<float>(planted);
    frame.on_ball[side] = static_cast<float>(heel_speed / (heel_speed + ball_speed + 1e-9));
  }
}

}  // namespace

Stance Touches::stance() const {
  Stance stance;
  for (size_t side = 0; side < 2; ++side) {
    for (const Frame& frame : frames) {
      const float planted = frame.parts[part_of(side, kHeel)].holds;
      stance.support[side].push_back(planted > 0.1F);
      stance.contact[side].push_back(planted > 0.75F);
    }
  }
  return stance;
}

Touches find_touches(std::span<const Markers> performer, double fps, bool feet_only) {
  Touches touches{std::vector<Touches::Frame>(performer.size()),
                  ground_velocity_of(performer, fps)};
  for (size_t side = 0; side < 2; ++side) add_foot(performer, side, fps, feet_only, touches);
  for (size_t f = 0; f < performer.size(); ++f) {
    Touches::Frame& frame = touches.frames[f];
    double lowest = 0;
    for (size_t part = 0; part < kBodyParts; ++part) {
      const double height = performer[f][part].underside;
      lowest = std::min(lowest, height);
      if (feet_only || is_foot(part) || height > kOnFloorMetres.to) continue;
      const double speed = (velocity_of(performer, part, f, fps) - touches.ground_velocity).norm();
      const double still = kStillMetresPerSecond(speed);
      const double rests = std::max(still * kOnFloorMetres(height), kSkimmingMetres(height));
      frame.parts[part] = {static_cast<float>(rests),
                           static_cast<float>(std::max(0.0, height) * (1 - still)),
                           static_cast<float>(rests * still)};
    }
    const auto sunk = static_cast<float>(1 - kDipMetres(-lowest));
    frame.floor = static_cast<float>(lowest) * sunk;
    for (Touch& touch : frame.parts) {
      touch.rests *= 1 - sunk;
      touch.holds *= 1 - sunk;
    }
  }
  return touches;
}

}  // namespace marrow
