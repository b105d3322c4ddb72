#include "humanoid/floor.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "humanoid/clip_analysis.h"

namespace marrow {
namespace {

constexpr double kFloorSamples = 120;
// Samples fall on the same moments at any rate, so that the same motion gets the same floor.
constexpr double kTickSeconds = 1.0 / 30;
constexpr double kSpeedSeconds = 3 * kTickSeconds;
// Lengths here are in legs.
constexpr double kStillLegsPerSecond = 0.3;
constexpr double kStandingHipHeight = 0.45;
// Less than a stair's step.
constexpr double kOneLevel = 0.13;
constexpr double kNearZero = 0.08;
constexpr double kMaxDip = 0.25;
constexpr double kLyingThickness = 0.3;
constexpr double kLyingJointHeight = 0.05;
// Running or shuffling plants no foot for long. Between these shares of the samples, trust in the
// plants grows by degrees, so that one more or less cannot move the floor far.
constexpr double kFewPlants = 0.1;
constexpr double kManyPlants = 0.35;

struct FootSample {
  Vec3 ankle;
  Vec3 ball;
  bool standing;
};

}  // namespace

double detect_floor(const Clip& clip, const Humanoid& body, const BodyFrames& frames,
                    const Vec3& up) {
  const double leg = frames.leg_length;
  WorldPose pose(clip);
  const auto foot = [&](size_t s) -> FootSample {
    const BodySide& side = body.sides[s];
    const Vec3 ankle = pose.positions()[side.foot];
    const Quat frame = multiply(pose.rotations()[side.foot], frames.anatomical[side.foot]);
    return {ankle, ankle + rotate(frame, frames.balls[s]),
            (pose.positions()[side.upper_leg] - ankle).dot(up) > kStandingHipHeight * leg};
  };
  const auto sole = [&](const FootSample& f) {
    return std::min(f.ankle.dot(up) - ankle_rise(frames), f.ball.dot(up));
  };

  const auto frame_at = [&](double seconds) {
    return static_cast<size_t>(std::round(seconds / clip.frame_time));
  };
  const double ticks = std::round(clip.frame_count * clip.frame_time / kTickSeconds);
  const double step = std::floor(ticks / kFloorSamples + 1) * kTickSeconds;
  const size_t lag = std::max<size_t>(1, frame_at(kSpeedSeconds));
  const double still = kStillLegsPerSecond * leg * static_cast<double>(lag) * clip.frame_time;
  std::vector<double> planted;
  std::vector<double> standing;
  std::vector<double> lying;
  for (size_t i = 0, f = 0; f < clip.frame_count; f = frame_at(++i * step)) {
    pose.move_to(f);
    const size_t lower = sole(foot(0)) <= sole(foot(1)) ? 0 : 1;
    const FootSample now = foot(lower);
    if (!now.standing) {
      lying.push_back(
          std::min({sole(now), pose.positions()[body.hips].dot(up) - kLyingJointHeight * leg,
                    pose.positions()[body.sides[0].hand].dot(up)}));
      continue;
    }
    standing.push_back(sole(now));
    if (f + lag >= clip.frame_count) continue;
    pose.move_to(f + lag);
    const FootSample later = foot(lower);
    if (std::min((later.ankle - now.ankle).norm(), (later.ball - now.ball).norm()) < still) {
      planted.push_back(sole(now));
    }
  }
  if (standing.empty()) {
    const double lowest = quantile(lying, 0.1);
    return lowest > 0 && lowest < kLyingThickness * leg ? 0 : lowest;
  }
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

}  // namespace marrow
