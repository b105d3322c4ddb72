#include "import/smpl_up_axis.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/rotation.h"

namespace marrow {
namespace {

constexpr size_t kUpAxisSamples = 60;
constexpr size_t kLeftAnkle = 7;
constexpr size_t kRightAnkle = 8;
constexpr size_t kNeck = 12;

// Where the lowest joint is, in metres, when flesh touches a floor at zero.
constexpr double kLowestContact = -0.05;
constexpr double kHighestContact = 0.15;
// Trackers and generators put a standing body's floor only roughly at zero.
constexpr double kFloorError = 0.25;
constexpr double kFlatFootCosine = 0.87;  // 30 degrees
constexpr double kStandingCosine = 0.7;

// A body that lies along an axis looks as if it stood along it, so the floor and the soles count
// for more than the trunk does.
constexpr double kTrunkWeight = 0.6;
constexpr double kSoleWeight = 0.8;
constexpr double kFloorWeight = 1.2;
constexpr double kUsualBonus = 0.3;
constexpr double kArchiveBonus = 0.8;
constexpr double kCameraPenalty = 0.5;
constexpr double kUpsideDownPenalty = 1;
constexpr double kClearMargin = 0.35;

double evidence(const WorldPose& pose, const Vec3& up) {
  const std::span<const Vec3> at = pose.positions();
  const double trunk = unit(at[kNeck] - (at[kLeftAnkle] + at[kRightAnkle]) / 2).dot(up);
  const auto is_flat = [&](size_t ankle) {
    return rotate(pose.rotations()[ankle], Vec3::UnitY()).dot(up) > kFlatFootCosine;
  };
  const bool has_flat_foot = is_flat(kLeftAnkle) || is_flat(kRightAnkle);
  double lowest = std::numeric_limits<double>::infinity();
  for (const Vec3& position : at) lowest = std::min(lowest, position.dot(up));
  const bool touches = has_flat_foot ? std::abs(lowest) < kFloorError
                                     : trunk < kStandingCosine && lowest > kLowestContact &&
                                           lowest < kHighestContact;
  return kTrunkWeight * trunk + (has_flat_foot ? kSoleWeight : 0) + (touches ? kFloorWeight : 0);
}

}  // namespace

UpAxisGuess guess_smpl_up(const Clip& clip, SmplSource source) {
  const std::array<Vec3, 4> axes{Vec3(0, 0, 1), Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(0, 0, -1)};
  std::array<double, 4> scores{source == SmplSource::kAmassArchive ? kArchiveBonus : kUsualBonus, 0,
                               -kCameraPenalty, -kUpsideDownPenalty};
  if (source == SmplSource::kMotionX) scores = {-kCameraPenalty, kUsualBonus, 0, 0};
  const size_t samples = std::min(kUpAxisSamples, clip.frame_count);
  WorldPose pose(clip);
  for (size_t i = 0; i < samples; ++i) {
    pose.move_to(i * clip.frame_count / samples);
    for (size_t a = 0; a < axes.size(); ++a) {
      scores[a] += evidence(pose, axes[a]) / static_cast<double>(samples);
    }
  }
  const Vec3& best = axes[std::ranges::max_element(scores) - scores.begin()];
  std::ranges::sort(scores);
  return {best, scores[3] - scores[2] > kClearMargin};
}

Warning up_assumed(const Vec3& axis) {
  return {"up-assumed", join({"the body may be standing or lying, so ", axis_name(axis),
                              " is taken to be up. If it is not, give --up-axis (upAxis)."})};
}

Quat upright_turn(const Vec3& up) {
  if (up.z() > 0) return Quat(0, 0, 1, 1).normalized();
  return up.y() < 0 ? Quat(0, 1, 0, 0) : rotation_between(up, Vec3::UnitY());
}

}  // namespace marrow
