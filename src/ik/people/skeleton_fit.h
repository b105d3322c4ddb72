#pragma once

#include "ik/landmarks/mending.h"
#include "ik/people/bone_lengths.h"
#include "ik/people/tracker.h"

namespace marrow::ik {

struct SkeletonFit {
  Clip clip;                      // in the keypoints' units and axes
  std::vector<double> residuals;  // frames x joints; NaN where the point is missing
  double scale = 1;               // from the skeleton's size to the clip's
  Mended mended;
};

/// Fits the skeleton of `source` to 3D keypoints with gaps. Its bones keep one length throughout.
SkeletonFit fit_skeleton(const Clip& source, const Observations& keypoints, double frame_time,
                         BoneLengths lengths, Progress progress);

/// A person's points once they are mended, in legs.
struct PersonTracks {
  const PointTracks& tracks;
  std::span<const int32_t> columns;  // of each joint, or mark::kNone
  Mended mended;
  double size;  // of a leg, in the clip's units
  Vec3 up;
};

/// The same for a humanoid model, but with no residuals.
SkeletonFit fit_tracks(SkeletonModel model, const PersonTracks& person, BoneLengths lengths,
                       Progress progress);

/// For each joint of a humanoid model, the landmark that is at it in any layout, or mark::kNone.
std::vector<int32_t> landmarks_of_joints(const SkeletonModel& model);

struct JointKeypoints {
  std::vector<Vec3> points;  // frames x joints; NaN where there is none
  std::vector<double> weights;
};

JointKeypoints joint_keypoints(const PointTracks& tracks, std::span<const int32_t> columns,
                               double size);

std::vector<double> residuals_of(const Clip& clip, const Observations& keypoints);

}  // namespace marrow::ik
