#pragma once

#include "ik/people/bone_lengths.h"

namespace marrow::ik {

struct SkeletonFit {
  Clip clip;                      // in the keypoints' units and axes
  std::vector<double> residuals;  // frames x joints; NaN where the point is missing
  double scale = 1;               // from the skeleton's size to the clip's
};

/// Fits the skeleton of `source` to 3D keypoints with gaps. Its bones keep one length throughout.
SkeletonFit fit_skeleton(const Clip& source, const Observations& keypoints, double frame_time,
                         BoneLengths lengths);

}  // namespace marrow::ik
