#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow::fly {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

inline Vec3 unknown_point() { return Vec3::Constant(kUnknown); }
inline bool is_seen(const Vec3& point) { return !std::isnan(point.x()); }

/// Points over time, frame by frame. One that was not seen is NaN in all three coordinates.
struct Tracks {
  size_t frames = 0;
  size_t points = 0;
  std::vector<Vec3> positions;

  [[nodiscard]] std::span<const Vec3> frame(size_t index) const {
    return std::span(positions).subspan(index * points, points);
  }
  [[nodiscard]] std::span<Vec3> frame(size_t index) {
    return std::span(positions).subspan(index * points, points);
  }

  /// The median of each coordinate over the frames that saw the point.
  [[nodiscard]] Vec3 median_position(size_t point) const;
  [[nodiscard]] double median_distance(size_t from, size_t to) const;
};

/// Keypoints as a tracker gives them. `weights` and `absent` hold nothing, a value for each point,
/// or a value for each point of each frame.
struct Keypoints {
  Tracks tracks;
  std::vector<double> weights;
  std::vector<uint8_t> absent;  // not on this animal, as against merely not seen

  [[nodiscard]] double weight(size_t frame, size_t point) const;
  [[nodiscard]] bool is_absent(size_t frame, size_t point) const;
};

/// The given points of `raw`, in that order; -1 gives one that is never seen. A point is not seen
/// where it is absent, where a coordinate is not finite, or where its weight is not above zero.
Keypoints select_points(const Keypoints& raw, std::span<const int32_t> columns);

/// The mean of the two middle values, as numpy's median. NaNs are passed over; none left gives NaN.
double median_of_known(std::vector<double> values);
Vec3 median_of_known(std::span<const Vec3> points);

}  // namespace marrow::fly
