#pragma once

#include "model/clip.h"

namespace marrow {

/// SMPL-X's 55 joints at the size of its mean shape, standing on zero, for want of a model.
Skeleton mean_smplx_skeleton();

/// Where that shape's pelvis is at rest, in the model's own frame.
Vec3 mean_smplx_pelvis();

/// A motion in AMASS's axes, which have +Z up.
struct AmassParameters {
  std::vector<Vec3> poses;  // frames x 55, in axis-angle
  std::vector<Vec3> trans;
};

/// From a clip with +Y up whose first joint is the pelvis. Joints go by SMPL-X's names, and those
/// that it lacks stay at rest. `rest_pelvis` is the model's, from which `trans` counts.
AmassParameters amass_parameters(const Clip& clip, const Vec3& rest_pelvis);

}  // namespace marrow
