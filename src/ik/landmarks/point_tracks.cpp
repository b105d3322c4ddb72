#include "ik/landmarks/point_tracks.h"

#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow::ik {

void PointTracks::set(size_t column, size_t frame, const Vec3& point, double weight) {
  if (weight == 0) return;
  PointTrack& track = columns[column];
  if (!track.is_tracked())
    track = {std::vector(frame_count, point), std::vector<double>(frame_count)};
  track.at[frame] = point;
  track.weights[frame] = weight;
}

std::vector<double> PointTracks::distances(size_t from, size_t to) const {
  std::vector<double> found;
  for (size_t f = 0; f < frame_count; ++f) {
    if (columns[from].has(f) && columns[to].has(f))
      found.push_back((columns[from].at[f] - columns[to].at[f]).norm());
  }
  return found;
}

std::optional<double> PointTracks::body_size() const {
  std::vector<double> sizes;
  for (const mark::Span& span : mark::kSpans) {
    const double size = median(distances(span.from, span.to)) / span.legs;
    if (size > 1e-12) sizes.push_back(size);
  }
  return sizes.empty() ? std::nullopt : std::optional(median(sizes));
}

bool PointTracks::has_trunk() const {
  return std::ranges::any_of(std::array{mark::kShoulder, mark::kHip}, [&](mark::Sided pair) {
    return median(distances(mark::on(0, pair), mark::on(1, pair))) > 1e-12;
  });
}

void PointTracks::transform(const Mat3& matrix) {
  for (PointTrack& track : columns) {
    for (Vec3& point : track.at) point = matrix * point;
  }
}

Vec3 PointTracks::mean_upward() const {
  constexpr std::array<std::array<mark::Sided, 2>, 3> kLines{
      {{mark::kAnkle, mark::kShoulder}, {mark::kHip, mark::kShoulder}, {mark::kAnkle, mark::kHip}}};
  Vec3 sum = Vec3::Zero();
  for (size_t f = 0; f < frame_count; ++f) {
    for (const auto& [low, high] : kLines) {
      Vec3 line = Vec3::Zero();
      for (const size_t side : {0, 1}) {
        const PointTrack& from = columns[mark::on(side, low)];
        const PointTrack& to = columns[mark::on(side, high)];
        if (from.has(f) && to.has(f)) line += to.at[f] - from.at[f];
      }
      sum += unit(line);
      if (!line.isZero(0)) break;
    }
  }
  return sum / static_cast<double>(frame_count);
}

}  // namespace marrow::ik
