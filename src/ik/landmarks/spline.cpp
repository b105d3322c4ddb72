#include "ik/landmarks/spline.h"

#include <algorithm>

#include "base/limits.h"

namespace marrow::ik {

void fit_spline(std::span<Eigen::Vector4d> track, std::span<const double> trust, double frame_time,
                const SplineTimes& times) {
  // Past these, the points would be lost in the rounding of the bending terms.
  constexpr double kMostDetailFrames = 100;
  constexpr double kLeastPivot = 1e-12;
  const double step = std::max(frame_time, 1 / limits::kFilterFps);
  const double bending = std::pow(std::min(times.detail / step, kMostDetailFrames), 4);
  const double tension = bending * std::pow(step / times.momentum, 2);
  const size_t count = track.size();

  // The matrix has five diagonals. Each row keeps its own and the two to its right.
  std::vector<Vec3> bands(count + 2, Vec3::Zero());
  for (size_t i = 0; i < count; ++i) {
    track[i] *= trust[i];
    bands[i].x() += trust[i];
    if (i + 1 < count) {
      bands[i] += Vec3(1, -1, 0) * tension;
      bands[i + 1].x() += tension;
    }
    if (i + 2 < count) {
      bands[i] += Vec3(1, -2, 1) * bending;
      bands[i + 1] += Vec3(4, -2, 0) * bending;
      bands[i + 2].x() += bending;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    // A stiff curve through one trusted point has a free slope, whose pivot is lost to rounding.
    bands[i].x() = std::max({bands[i].x(), trust[i], kLeastPivot * bending});
    const Vec3 row = bands[i];
    bands[i] /= row.x();
    bands[i + 1].head<2>() -= row.tail<2>() * bands[i].y();
    bands[i + 2].x() -= row.z() * bands[i].z();
    if (i + 1 < count) track[i + 1] -= track[i] * bands[i].y();
    if (i + 2 < count) track[i + 2] -= track[i] * bands[i].z();
    track[i] /= row.x();
  }
  for (size_t i = count; i-- > 0;) {
    if (i + 1 < count) track[i] -= track[i + 1] * bands[i].y();
    if (i + 2 < count) track[i] -= track[i + 2] * bands[i].z();
  }
}

std::vector<Vec3> spline_through(std::span<const Vec3> points, std::span<const double> trust,
                                 double frame_time, const SplineTimes& times) {
  // Enough to keep the system definite. It pulls a gap towards the point before it.
  constexpr double kGapTrust = 1e-9;
  std::vector<Vec3> curve(points.begin(), points.end());
  const auto first = std::ranges::find_if(trust, [](double each) { return each > 0; });
  if (first == trust.end()) return curve;
  const Vec3& origin = points[first - trust.begin()];
  std::vector<Eigen::Vector4d> track(points.size());
  std::vector<double> positive(points.size());
  Vec3 last = origin;
  for (size_t f = 0; f < track.size(); ++f) {
    if (trust[f] > 0) last = points[f];
    track[f] << last - origin, 0;
    positive[f] = std::max(trust[f], kGapTrust);
  }
  fit_spline(track, positive, frame_time, times);
  for (size_t f = 0; f < track.size(); ++f) curve[f] = origin + track[f].head<3>();
  return curve;
}

}  // namespace marrow::ik
