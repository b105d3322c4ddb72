#include "edit/cycle.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "edit/edited_clip.h"

namespace marrow {
namespace {

constexpr double kShortestCycleSeconds = 0.4;
constexpr double kLongestCycleSeconds = 8;
// A velocity counts as the way that it makes in this time.
constexpr double kVelocitySeconds = 0.1;
// Of the furthest that the pose gets from its first: a seam that needs no cut.
constexpr double kNearlyClosed = 0.15;
// Of the clip's mean: or the stand before a walk would be the best cycle.
constexpr double kLeastActivity = 0.6;
constexpr double kMostComparisons = 3e6;
constexpr size_t kMostPoints = 24;

/// For each frame: some joints' places from the ground under the pelvis, then their velocities.
Eigen::MatrixXf features_of(const EditedClip& edit) {
  std::vector<int32_t> joints{edit.pelvis};
  if (const auto& body = edit.analysis.humanoid.body) {
    joints.push_back(body->head);
    for (const BodySide& side : body->sides)
      joints.insert(joints.end(), {side.upper_arm, side.lower_arm, side.hand, side.upper_leg,
                                   side.lower_leg, side.foot, side.toes});
    std::erase_if(joints, [&](int32_t joint) { return edit.real(joint) == kNoJoint; });
  } else {
    const size_t count = edit.clip.skeleton.size();
    for (size_t j = 0; j < count; j += count / kMostPoints + 1)
      joints.push_back(static_cast<int32_t>(j));
  }
  const auto frames = static_cast<Eigen::Index>(edit.clip.frame_count);
  const Eigen::Index half = 3 * std::ssize(joints);
  Eigen::MatrixXf features(2 * half, frames);
  WorldPose pose(edit.clip);
  for (Eigen::Index f = 0; f < frames; ++f) {
    pose.move_to(f);
    const Vec3 ground = across(pose.positions()[edit.pelvis], edit.analysis.up);
    for (Eigen::Index i = 0; i < std::ssize(joints); ++i)
      features.col(f).segment<3>(3 * i) = (pose.positions()[joints[i]] - ground).cast<float>();
  }
  const auto reach =
      static_cast<Eigen::Index>(std::ceil(kVelocitySeconds / 4 / edit.clip.frame_time));
  for (Eigen::Index f = 0; f < frames; ++f) {
    const Eigen::Index from = std::max<Eigen::Index>(f - reach, 0);
    const Eigen::Index to = std::min(f + reach, frames - 1);
    const double seconds = static_cast<double>(to - from) * edit.clip.frame_time;
    features.col(f).tail(half) = (features.col(to).head(half) - features.col(from).head(half)) *
                                 static_cast<float>(kVelocitySeconds / seconds);
  }
  return features;
}

bool is_nearly_closed(const Eigen::MatrixXf& features) {
  const Eigen::Index half = features.rows() / 2;
  const Eigen::VectorXf gaps =
      (features.topRows(half).colwise() - features.col(0).head(half)).colwise().norm();
  return gaps[gaps.size() - 1] <= kNearlyClosed * gaps.maxCoeff();
}

}  // namespace

Cycle find_cycle(const Clip& clip, const SourceHints& hints) {
  const auto frames = static_cast<Eigen::Index>(clip.frame_count);
  const auto frames_in = [&](double seconds) {
    return std::max<Eigen::Index>(2, std::lround(seconds / clip.frame_time));
  };
  const Eigen::Index shortest = frames_in(kShortestCycleSeconds);
  const Eigen::Index longest = frames_in(kLongestCycleSeconds);
  Cycle best{0, clip.frame_count - 1};
  if (frames <= shortest) return best;
  const Eigen::MatrixXf features = features_of(EditedClip(clip, hints));
  // A long capture that only ends where it began is no loop.
  if (frames <= 2 * longest && is_nearly_closed(features)) return best;

  const auto distance = [&](Eigen::Index a, Eigen::Index b) {
    return double{(features.col(a) - features.col(b)).norm()};
  };
  // Capped at a few times the usual, so that a glitch does not count as activity.
  std::vector<double> speeds(frames);
  for (Eigen::Index f = 0; f < frames; ++f)
    speeds[f] = features.col(f).tail(features.rows() / 2).norm();
  const double cap = 2 * quantile(speeds, 0.9);
  std::vector<double> activity{0};
  activity.reserve(frames + 1);
  for (const double speed : speeds) activity.push_back(activity.back() + std::min(speed, cap));
  const double least_activity = kLeastActivity * activity.back() / static_cast<double>(frames);

  const auto stride = static_cast<Eigen::Index>(
      static_cast<double>(frames) * static_cast<double>(longest) / kMostComparisons + 1);
  double least = INFINITY;
  for (Eigen::Index first = 0; first + shortest < frames; first += stride) {
    double sum = 0;
    for (Eigen::Index last = first + 1; last < std::min(frames, first + longest); ++last) {
      const double seam = distance(first, last);
      const auto length = static_cast<double>(last - first);
      sum += seam;
      const bool is_active = activity[last] - activity[first] >= least_activity * length;
      if (last - first < shortest || !is_active || !(seam * length < least * sum)) continue;
      least = seam * length / sum;
      best = {static_cast<size_t>(first), static_cast<size_t>(last)};
    }
  }
  return best;
}

}  // namespace marrow
