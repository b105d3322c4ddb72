#pragma once

#include <span>

#include "base/geometry.h"

namespace marrow::ik {

/// Replaces a track with the curve that keeps near each value, by its trust, and bends least.
/// Where there is little trust it bridges the gap. Every trust must be above zero.
void fit_spline(std::span<Eigen::Vector4d> track, std::span<const double> trust, double frame_time);

}  // namespace marrow::ik
