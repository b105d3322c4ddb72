#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow::ik {

struct SplineTimes {
  double detail = 0.02;    // trusted detail that is quicker than this is smoothed away
  double momentum = 0.08;  // in a gap, the speed at its edge dies away over this time
};

/// Replaces a track with the curve that keeps near each value, by its trust, and bends least.
/// Where there is little trust it bridges the gap. Every trust must be above zero.
void fit_spline(std::span<Eigen::Vector4d> track, std::span<const double> trust, double frame_time,
                const SplineTimes& times = {});

/// The same for points, where a trust of zero is a gap.
std::vector<Vec3> spline_through(std::span<const Vec3> points, std::span<const double> trust,
                                 double frame_time, const SplineTimes& times = {});

}  // namespace marrow::ik
