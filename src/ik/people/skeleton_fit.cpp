#include "ik/people/skeleton_fit.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "ik/landmarks/gaps.h"

namespace marrow::ik {
namespace {

// A point that stands in for a hidden one only keeps its part from drifting.
constexpr double kFilledWeight = 1e-4;
// A body that is within 35 degrees of an axis, on the whole, stands along it.
constexpr double kStandingCosine = 0.82;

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
    if ((model.body && j == model.body->hips) || model.travels[j]) {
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

/// Returns the factor on the whole skeleton.
double size_skeleton(SkeletonModel& model, const Sightings& sightings, BoneLengths lengths) {
  set_loose(model, sightings);
  const double scale = lengths == BoneLengths::kSkeleton ? 1 : measure_scale(model, sightings);
  for (Vec3& offset : model.skeleton.offsets) offset *= scale;
  for (EndSite& site : model.skeleton.end_sites) site.offset *= scale;
  if (lengths == BoneLengths::kMeasured) measure_bones(model, sightings);
  return scale;
}

Clip finished(Clip clip, std::span<const int32_t> parents) {
  reattach(parents, clip);
  check_and_normalise(clip);
  // Players that blend components need neighbours on the same side.
  for (size_t i = parents.size(); i < clip.rotations.size(); ++i) {
    if (clip.rotations[i].dot(clip.rotations[i - parents.size()]) < 0)
      clip.rotations[i].coeffs() *= -1;
  }
  return clip;
}

/// Each joint that is no landmark gets a column of its own.
PointTracks tracks_of(const Sightings& sightings, double frame_time,
                      std::vector<int32_t>& columns) {
  PointTracks tracks(sightings.frame_count(), frame_time);
  double heaviest = 0;
  for (size_t i = 0; i < tracks.frame_count * columns.size(); ++i)
    heaviest = std::max(heaviest, sightings.weight(i / columns.size(), i % columns.size()));
  for (size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] == mark::kNone) {
      columns[j] = static_cast<int32_t>(tracks.columns.size());
      tracks.columns.emplace_back();
    }
    for (size_t f = 0; f < tracks.frame_count; ++f)
      tracks.set(columns[j], f, sightings.point(f, j), sightings.weight(f, j) / heaviest);
  }
  return tracks;
}

}  // namespace

std::vector<int32_t> landmarks_of_joints(const SkeletonModel& model) {
  std::vector<int32_t> columns(model.skeleton.size(), mark::kNone);
  for (size_t s = 0; s < 2 && model.body; ++s) {
    const BodySide& side = model.body->sides[s];
    const auto put = [&](int32_t joint, int32_t landmark) {
      if (joint != kNoJoint && joint < std::ssize(columns)) columns[joint] = landmark;
    };
    for (const LimbKind kind : {kArm, kLeg}) {
      for (const LimbJoint joint : {kUpper, kLower, kEnd})
        put(side.limb(kind)[joint], mark::of_limb(s, kind, joint));
    }
    put(side.shoulder, mark::on(s, mark::kCollar));
    put(side.toes, mark::on(s, mark::kBall));
    for (size_t i = 0; i < side.fingers.size(); ++i)
      put(side.fingers[i], mark::on(s, mark::finger(i / kFingerJoints, i % kFingerJoints)));
  }
  return columns;
}

JointKeypoints joint_keypoints(const PointTracks& tracks, std::span<const int32_t> columns,
                               double size) {
  const size_t count = tracks.frame_count * columns.size();
  JointKeypoints keypoints{std::vector(count, Vec3(NAN, NAN, NAN)), std::vector<double>(count)};
  for (size_t i = 0; i < count; ++i) {
    const auto [f, column] = std::pair(i / columns.size(), columns[i % columns.size()]);
    if (column == mark::kNone || column >= std::ssize(tracks.columns) ||
        !tracks.columns[column].has(f))
      continue;
    keypoints.points[i] = tracks.columns[column].at[f] * size;
    keypoints.weights[i] = tracks.columns[column].weights[f];
  }
  return keypoints;
}

std::vector<double> residuals_of(const Clip& clip, const Observations& keypoints) {
  const Sightings sightings(keypoints, clip.skeleton.size());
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

SkeletonFit fit_tracks(SkeletonModel model, const PersonTracks& person, BoneLengths lengths,
                       Progress progress) {
  const std::vector<int32_t> parents = model.skeleton.parents;
  const JointKeypoints seen = joint_keypoints(person.tracks, person.columns, person.size);
  const Sightings sightings({seen.points, seen.weights}, parents.size());
  SkeletonFit fit{.scale = size_skeleton(model, sightings, lengths), .mended = person.mended};

  const PointTracks filled = with_gaps_filled(person.tracks);
  JointKeypoints all = joint_keypoints(filled, person.columns, person.size);
  for (size_t i = 0; i < all.points.size(); ++i) {
    all.weights[i] = seen.weights[i] > 0 ? seen.weights[i] : all.weights[i] * kFilledWeight;
    if (seen.weights[i] > 0) all.points[i] = seen.points[i];
  }
  Guide guide(model, filled, sightings, person.mended, person.up,
              lengths == BoneLengths::kMeasured);
  fit.clip = finished(track_skeleton(model, {{all.points, all.weights}, parents.size()},
                                     filled.frame_time, &guide, progress),
                      parents);
  return fit;
}

SkeletonFit fit_skeleton(const Clip& source, const Observations& keypoints, double frame_time,
                         BoneLengths lengths, Progress progress) {
  const Sightings sightings(keypoints, source.skeleton.size());
  check_clip_size(sightings.frame_count(), source.skeleton.size(), frame_time);
  check_points(source.skeleton, sightings);
  SkeletonModel model = model_of(source);
  std::vector<int32_t> columns = landmarks_of_joints(model);
  PointTracks tracks = tracks_of(sightings, frame_time, columns);

  SkeletonFit fit;
  if (tracks.has_trunk()) {
    const double size = tracks.body_size().value_or(1);
    tracks.transform(Mat3::Identity() / size);
    const Mended mended = mend(tracks);
    const Vec3 upward = unit(tracks.mean_upward() + Vec3(0, 1e-6, 0));
    const bool stands = upward.dot(nearest_axis(upward)) > kStandingCosine;
    fit = fit_tracks(std::move(model),
                     {tracks, columns, mended, size, stands ? nearest_axis(upward) : upward},
                     lengths, progress);
  } else {
    fit.scale = size_skeleton(model, sightings, lengths);
    fit.clip = finished(track_skeleton(model, sightings, frame_time, nullptr, progress),
                        source.skeleton.parents);
  }
  fit.residuals = residuals_of(fit.clip, keypoints);
  return fit;
}

}  // namespace marrow::ik
