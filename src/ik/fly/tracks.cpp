#include "ik/fly/tracks.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"

namespace marrow::fly {
namespace {

/// From one row for all frames, or a row for each.
template <class T>
T sample_of(const std::vector<T>& values, const Tracks& tracks, size_t frame, size_t point) {
  return values[(values.size() == tracks.points ? 0 : frame * tracks.points) + point];
}

template <class T>
std::vector<T> select_columns(const std::vector<T>& values, size_t width,
                              std::span<const int32_t> columns, const T& filler) {
  std::vector<T> selected;
  if (values.empty()) return selected;
  selected.reserve(values.size() / width * columns.size());
  for (size_t row = 0; row < values.size(); row += width) {
    for (const int32_t column : columns) {
      selected.push_back(column < 0 ? filler : values[row + column]);
    }
  }
  return selected;
}

}  // namespace

double median_of_known(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return kUnknown;
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  return values.size() % 2 == 1 ? *upper : (*std::max_element(values.begin(), upper) + *upper) / 2;
}

Vec3 median_of_known(std::span<const Vec3> points) {
  Vec3 middle;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values(points.size());
    for (size_t i = 0; i < points.size(); ++i) values[i] = points[i][axis];
    middle[axis] = median_of_known(std::move(values));
  }
  return middle;
}

Vec3 Tracks::median_position(size_t point) const {
  std::vector<Vec3> track(frames);
  for (size_t f = 0; f < frames; ++f) track[f] = frame(f)[point];
  return median_of_known(track);
}

double Tracks::median_distance(size_t from, size_t to) const {
  std::vector<double> distances(frames);
  for (size_t f = 0; f < frames; ++f) distances[f] = (frame(f)[to] - frame(f)[from]).norm();
  return median_of_known(std::move(distances));
}

double Keypoints::weight(size_t frame, size_t point) const {
  return weights.empty() ? 1 : sample_of(weights, tracks, frame, point);
}

bool Keypoints::is_absent(size_t frame, size_t point) const {
  return !absent.empty() && sample_of(absent, tracks, frame, point) != 0;
}

Keypoints select_points(const Keypoints& raw, std::span<const int32_t> columns) {
  const size_t frames = raw.tracks.frames;
  const size_t width = raw.tracks.points;
  check_limit(static_cast<double>(frames) * columns.size(), limits::kJointSamples,
              "frames times points");
  Keypoints chosen{{frames, columns.size(),
                    select_columns(raw.tracks.positions, width, columns, unknown_point())},
                   select_columns(raw.weights, width, columns, 0.0),
                   select_columns(raw.absent, width, columns, uint8_t{0})};
  for (size_t f = 0; f < frames; ++f) {
    for (size_t p = 0; p < columns.size(); ++p) {
      Vec3& position = chosen.tracks.frame(f)[p];
      const double weight = chosen.weight(f, p);
      if (!position.allFinite() || !std::isfinite(weight) || weight <= 0 ||
          chosen.is_absent(f, p)) {
        position = unknown_point();
      } else if (std::max(position.cwiseAbs().maxCoeff(), weight) > limits::kMagnitude) {
        fail("bad-keypoints", {"point ", columns[p], " of frame ", f, " has a value beyond ",
                               limits::kMagnitude, ". Mark a point that was not seen with NaN."});
      }
    }
  }
  return chosen;
}

}  // namespace marrow::fly
