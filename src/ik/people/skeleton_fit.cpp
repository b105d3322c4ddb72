#include "ik/people/skeleton_fit.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "ik/people/tracker.h"

namespace marrow::ik {
namespace {

void check_points(const Skeleton& skeleton, const Sightings& sightings) {
  bool any = false;
  for (size_t f = 0; f < sightings.frame_count(); ++f) {
    for (size_t j = 0; j < skeleton.size(); ++j) {
      if (!sightings.has(f, j)) continue;
      any = true;
      if (sightings.point(f, j).norm() <= limits::kMagnitude) continue;
      fail("bad-keypoints", {"the keypoint ", quote(skeleton.names[j]), " is too large at frame ",
                             f, ". Mark a missing point with NaN."});
    }
  }
  if (!any) fail("bad-keypoints", {"every keypoint is missing in every frame."});
}

/// Makes roots of the hips and of the joints that travel, where the keypoints show them.
void set_loose(SkeletonModel& model, const Sightings& sightings) {
  Skeleton& skeleton = model.skeleton;
  std::vector<bool> is_shown(skeleton.size());
  for (auto j = static_cast<int32_t>(skeleton.size()) - 1; j >= 0; --j) {
    int32_t& parent = skeleton.parents[j];
    if (parent == kNoJoint || !(is_shown[j] || sightings.is_tracked(j))) continue;
    if (j == model.hips || model.travels[j]) {
      parent = kNoJoint;
    } else {
      is_shown[parent] = true;
    }
  }
}

/// Hangs the joints that were set loose from their parents again, without moving them.
void reattach(std::span<const int32_t> parents, Clip& clip) {
  if (std::ranges::equal(parents, clip.skeleton.parents)) return;
  WorldPose loose(clip);
  const size_t tracks = clip.translated_joints.size();
  for (size_t f = 0; f < clip.frame_count; ++f) {
    loose.move_to(f);
    for (size_t t = 0; t < tracks; ++t) {
      const int32_t joint = clip.translated_joints[t];
      const int32_t parent = parents[joint];
      if (parent == kNoJoint) continue;
      const Quat inverse = loose.rotations()[parent].conjugate();
      clip.rotations[f * parents.size() + joint] = multiply(inverse, loose.rotations()[joint]);
      clip.translations[f * tracks + t] =
          rotate(inverse, loose.positions()[joint] - loose.positions()[parent]);
    }
  }
  clip.skeleton.parents.assign(parents.begin(), parents.end());
}

std::vector<double> residuals_of(const Clip& clip, const Sightings& sightings) {
  std::vector<double> residuals;
  residuals.reserve(clip.rotations.size());
  WorldPose pose(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    for (size_t j = 0; j < clip.skeleton.size(); ++j) {
      residuals.push_back(sightings.has(f, j) ? (pose.positions()[j] - sightings.point(f, j)).norm()
                                              : std::numeric_limits<double>::quiet_NaN());
    }
  }
  return residuals;
}

}  // namespace

SkeletonFit fit_skeleton(const Clip& source, const Observations& keypoints, double frame_time,
                         BoneLengths lengths) {
  const Sightings sightings(keypoints, source.skeleton.size());
  check_clip_size(sightings.frame_count(), source.skeleton.size(), frame_time);
  check_points(source.skeleton, sightings);
  SkeletonModel model = model_of(source);
  set_loose(model, sightings);

  SkeletonFit fit;
  if (lengths != BoneLengths::kSkeleton) fit.scale = measure_scale(model, sightings);
  for (Vec3& offset : model.skeleton.offsets) offset *= fit.scale;
  for (EndSite& site : model.skeleton.end_sites) site.offset *= fit.scale;
  if (lengths == BoneLengths::kMeasured) measure_bones(model, sightings);

  fit.clip = track_skeleton(model, sightings, frame_time);
  reattach(source.skeleton.parents, fit.clip);
  check_and_normalise(fit.clip);
  fit.residuals = residuals_of(fit.clip, sightings);
  return fit;
}

}  // namespace marrow::ik
