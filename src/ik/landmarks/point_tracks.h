#pragma once

#include <optional>

#include "ik/landmarks/landmarks.h"

namespace marrow::ik {

/// One point over time. It is empty if it is never seen.
struct PointTrack {
  std::vector<Vec3> at;
  std::vector<double> weights;  // zero where it is missing; at most 1

  [[nodiscard]] bool is_tracked() const { return !at.empty(); }
  [[nodiscard]] bool has(size_t frame) const { return is_tracked() && weights[frame] > 0; }
};

/// A recording of a person: a track for each landmark, and then for any other points.
struct PointTracks {
  PointTracks(size_t frames, double seconds) : frame_count(frames), frame_time(seconds) {}

  void set(size_t column, size_t frame, const Vec3& point, double weight);

  /// In each frame that has both.
  [[nodiscard]] std::vector<double> distances(size_t from, size_t to) const;

  /// The length of a leg, as all the spans that are seen suggest it. Nothing if there are none.
  [[nodiscard]] std::optional<double> body_size() const;

  /// Whether it has both shoulders or both hips, which a pose starts from.
  [[nodiscard]] bool has_trunk() const;

  void transform(const Mat3& matrix);

  /// The mean of the directions from the feet, or else the hips, to the shoulders.
  [[nodiscard]] Vec3 mean_upward() const;

  size_t frame_count;
  double frame_time;
  std::vector<PointTrack> columns{mark::kCount};
};

}  // namespace marrow::ik
