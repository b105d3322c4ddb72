#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow::ik {

constexpr size_t kHumanMl3dFeatures = 263;

/// SMPL's 22 joints in each frame, from HumanML3D's features (Guo et al., 2022). They must not be
/// normalised.
std::vector<Vec3> joints_from_features(std::span<const double> features);

}  // namespace marrow::ik
