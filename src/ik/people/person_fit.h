#pragma once

#include "ik/landmarks/recording.h"
#include "ik/people/skeleton_fit.h"

namespace marrow::ik {

struct PersonFit {
  /// On SMPL's joints, with +Y up, in the recording's units.
  SkeletonFit fit;
  std::vector<Vec3> joint_points;  // frames x joints, in the clip's axes; NaN where there is none
  std::string_view layout;         // empty where the points are known by their names
  Quat turn = Quat::Identity();    // from the recording's axes to the clip's
  bool is_grounded = false;        // so the floor is at zero
  Warnings warnings;
};

/// A clip from nothing but a person's points.
PersonFit fit_person(const Recording& recording, Progress progress);

}  // namespace marrow::ik
