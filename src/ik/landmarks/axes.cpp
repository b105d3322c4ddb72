#include "ik/landmarks/axes.h"

#include "base/rotation.h"
#include "base/statistics.h"
#include "import/smpl_up_axis.h"

namespace marrow::ik {
namespace {

constexpr double kPinnedLegs = 0.012;
// Where the lowest point is when a body rests on a floor at zero.
constexpr double kLowestRestingPoint = -0.04;
constexpr double kHighestRestingPoint = 0.16;
// A body that lies along an axis looks as if it stood along it, so the floor counts for more.
constexpr double kRestingWeight = 1.1;
constexpr double kUsualAxisBonus = 0.25;
constexpr double kClearAxisMargin = 0.3;
// The mean forwardness of knees, toes and nose, in legs, that no lean or noise explains.
constexpr double kBackwardLegs = -0.02;

std::optional<Vec3> middle_of(const PointTracks& tracks, mark::Sided pair, size_t f) {
  const PointTrack& left = tracks.columns[mark::on(0, pair)];
  const PointTrack& right = tracks.columns[mark::on(1, pair)];
  if (!left.has(f) || !right.has(f)) return std::nullopt;
  return (left.at[f] + right.at[f]) / 2;
}

double resting_share(const PointTracks& tracks, const Vec3& up) {
  size_t resting = 0;
  for (size_t f = 0; f < tracks.frame_count; ++f) {
    double lowest = INFINITY;
    for (const PointTrack& track : tracks.columns) {
      if (track.has(f)) lowest = std::min(lowest, track.at[f].dot(up));
    }
    if (lowest > kLowestRestingPoint && lowest < kHighestRestingPoint) ++resting;
  }
  return static_cast<double>(resting) / static_cast<double>(tracks.frame_count);
}

}  // namespace

bool has_pinned_hips(const PointTracks& tracks) {
  const PointTrack& pelvis = tracks.columns[mark::kPelvis];
  std::vector<Vec3> places;
  for (size_t f = 0; f < tracks.frame_count; ++f) {
    const std::optional<Vec3> place =
        pelvis.has(f) ? pelvis.at[f] : middle_of(tracks, mark::kHip, f);
    if (place) places.push_back(*place);
  }
  std::vector<double> strays;
  strays.reserve(places.size());
  for (const Vec3& place : places) strays.push_back((place - places[places.size() / 2]).norm());
  return quantile(strays, 0.95) < kPinnedLegs;
}

Vec3 guess_up(const PointTracks& tracks, const Vec3& usual, bool is_pinned, Warnings& warnings) {
  const Vec3 upward = tracks.mean_upward();
  std::array<std::pair<double, int>, 6> scores;
  const auto axis = [](int index) -> Vec3 { return Vec3::Unit(index % 3) * (index < 3 ? 1 : -1); };
  for (int i = 0; i < 6; ++i) {
    scores[i] = {upward.dot(axis(i)) + (axis(i) == usual ? kUsualAxisBonus : 0) +
                     (is_pinned ? 0 : kRestingWeight * resting_share(tracks, axis(i))),
                 i};
  }
  std::ranges::sort(scores, std::greater());
  const int best = scores[0].second;
  if (scores[0].first - scores[1].first < kClearAxisMargin)
    warnings.push_back(up_assumed(axis(best)));
  return axis(best);
}

std::optional<double> forwardness(const PointTracks& tracks, size_t frame, mark::Sided pair) {
  const auto at = [&](int32_t landmark) { return tracks.columns[landmark].at[frame]; };
  const auto has = [&](int32_t landmark) { return tracks.columns[landmark].has(frame); };
  const std::optional<Vec3> hips = middle_of(tracks, mark::kHip, frame);
  const std::optional<Vec3> shoulders = middle_of(tracks, mark::kShoulder, frame);
  if (!hips || !shoulders) return std::nullopt;
  const Vec3 left = unit(at(mark::on(0, pair)) - at(mark::on(1, pair)));
  double sum = 0;
  double count = 0;
  // How far `point` is in front of the line from `low` to `high`.
  const auto add = [&](const Vec3& point, const Vec3& low, const Vec3& high) {
    sum += (point - low).dot(cross(left, unit(high - low)));
    ++count;
  };
  for (const size_t side : {0, 1}) {
    const auto [hip, knee, ankle] = std::array{
        mark::on(side, mark::kHip), mark::on(side, mark::kKnee), mark::on(side, mark::kAnkle)};
    if (!has(knee) || !has(ankle)) continue;
    add(at(knee), at(ankle), at(hip));
    for (const int32_t toe : {mark::on(side, mark::kBall), mark::on(side, mark::kBigToe)}) {
      if (has(toe)) add(at(toe), at(ankle), at(knee));
    }
  }
  if (has(mark::kNose)) add(at(mark::kNose), *hips, *shoulders);
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

bool is_left_handed(const PointTracks& tracks) {
  double margin = 0;
  for (size_t f = 0; f < tracks.frame_count; ++f)
    margin += forwardness(tracks, f, mark::kHip).value_or(kBackwardLegs) - kBackwardLegs;
  return margin < 0;
}

}  // namespace marrow::ik
