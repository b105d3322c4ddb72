#include "ik/people/spline.h"

#include <vector>

#include "base/limits.h"

namespace marrow::ik {
namespace {

// Trusted detail that is quicker than this is smoothed away.
constexpr double kDetailSeconds = 0.02;
// In a gap, the speed at its edge dies away over this time.
constexpr double kMomentumSeconds = 0.08;

}  // namespace

void fit_spline(std::span<Eigen::Vector4d> track, std::span<const double> trust,
                double frame_time) {
  const double step = std::max(frame_time, 1 / limits::kFilterFps);
  const double bending = std::pow(kDetailSeconds / step, 4);
  const double tension = bending * std::pow(step / kMomentumSeconds, 2);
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

}  // namespace marrow::ik
