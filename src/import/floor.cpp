#include "import/floor.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "import/analysis.h"

namespace marrow {
namespace {

constexpr size_t kFloorSamples = 120;
constexpr double kSpeedSeconds = 0.08;
// Lengths here are in legs.
constexpr double kStillLegsPerSecond = 0.3;
constexpr double kStandingHipHeight = 0.45;
// Less than a stair's step.
constexpr double kOneLevel = 0.13;
constexpr double kNearZero = 0.08;
constexpr double kMaxDip = 0.25;
constexpr double kLyingThickness = 0.3;
constexpr double kLyingJointHeight = 0.05;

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

  const auto lag = static_cast<size_t>(std::ceil(kSpeedSeconds / clip.frame_time));
  const double still = kStillLegsPerSecond * leg * static_cast<double>(lag) * clip.frame_time;
  std::vector<double> planted;
  std::vector<double> standing;
  std::vector<double> lying;
  for (size_t f = 0; f < clip.frame_count; f += clip.frame_count / kFloorSamples + 1) {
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
  // Running, shuffling or walking on the spot plants no foot for long.
  const bool plants = planted.size() * 10 >= standing.size();
  const double low = quantile(plants ? planted : standing, plants ? 0.06 : 0.15);
  // Feet that mostly stand near the file's own zero do so on the floor, whatever their dips.
  const double usual = plants ? median(planted) : quantile(standing, 0.35);
  if (std::abs(usual) < kNearZero * leg && usual - low < kMaxDip * leg) return usual;
  if (!plants) return low;
  std::erase_if(planted, [&](double height) { return height > low + kOneLevel * leg; });
  return median(planted);
}

}  // namespace marrow
