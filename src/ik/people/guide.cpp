#include "ik/people/guide.h"

#include "base/rotation.h"
#include "ik/landmarks/spline.h"

namespace marrow::ik {
namespace {

// A straight limb goes back to its natural twist in about half a second.
constexpr SplineTimes kTwistTimes{.detail = 0.06};
constexpr double kNaturalTwistTrust = 0.01;
// The noise, in legs, at which a clear bend has a trust of 1; and the bounds of that trust.
constexpr double kUsualNoise = 0.02;
constexpr double kLeastTwistTrust = 0.3;
constexpr double kMostTwistTrust = 200;
// A hand turns with the bones of its forearm, so the skin wants half of the twist at the elbow.
constexpr double kForearmShare = 0.5;

}  // namespace

Guide::Guide(const SkeletonModel& model, const PointTracks& filled, const Sightings& sightings,
             const Mended& mended, const Vec3& up, bool has_own_bones)
    : model_(&model),
      filled_(&filled),
      sightings_(&sightings),
      rules_{up, (model.frames.balls[0] + model.frames.balls[1]) / 2, mended.is_noisy()},
      noise_(mended.noise),
      has_own_bones_(has_own_bones),
      drives_(part_drives(*model.body, model.frames.anatomical)),
      bone_ends_(drives_.size(), kNoJoint),
      bears_points_(model.skeleton.size()),
      worlds_(model.skeleton.size()) {
  for (int32_t j = static_cast<int32_t>(worlds_.size()) - 1; j >= 0; --j) {
    const int32_t parent = model.skeleton.parents[j];
    if (parent != kNoJoint && (bears_points_[j] || sightings.is_tracked(j)))
      bears_points_[parent] = true;
  }
  for (const size_t s : {0, 1}) {
    const BodySide& side = model.body->sides[s];
    for (const LimbKind kind : {kArm, kLeg}) {
      const auto [upper, lower, end] = side.limb(kind);
      if (lower < std::ssize(worlds_)) bone_ends_[upper] = lower;
      if (end < std::ssize(worlds_)) bone_ends_[lower] = end;
    }
    for (size_t i = 0; i < side.fingers.size(); ++i) {
      const int32_t next = mark::on(s, mark::finger(i / kFingerJoints, i % kFingerJoints + 1));
      if (side.fingers[i] != kNoJoint && !filled.columns[next].is_tracked())
        drives_[side.fingers[i]] = {};
    }
  }
  steady_twists();
}

Landmarks Guide::landmarks_at(size_t frame) const {
  Landmarks marks;
  for (int32_t i = 0; i < mark::kCount; ++i) {
    const PointTrack& track = filled_->columns[i];
    if (!track.is_tracked()) continue;
    marks.at[i] = track.at[frame];
    marks.weights[i] = track.weights[frame];
  }
  return marks;
}

void Guide::steady_twists() {
  const size_t frames = filled_->frame_count;
  twists_.reserve(frames);
  for (size_t f = 0; f < frames; ++f) twists_.push_back(twists_of(landmarks_at(f), rules_));
  const double clear_trust =
      std::clamp(std::pow(kUsualNoise / (noise_ + 1e-9), 2), kLeastTwistTrust, kMostTwistTrust);
  std::vector<Eigen::Vector4d> track(frames);
  std::vector<double> trust(frames);
  for (size_t limb = 0; limb < Twists().size(); ++limb) {
    for (size_t f = 0; f < frames; ++f) {
      const Eigen::Vector2d& seen = twists_[f][limb];
      const double own = clear_trust * seen.squaredNorm();
      trust[f] = own + kNaturalTwistTrust;
      track[f] << (seen.normalized() * own + Eigen::Vector2d(kNaturalTwistTrust, 0)) / trust[f], 0,
          0;
    }
    fit_spline(track, trust, filled_->frame_time, kTwistTimes);
    for (size_t f = 0; f < frames; ++f) twists_[f][limb] = track[f].head<2>();
  }
}

template <class Share>
void Guide::turn_joints(std::span<Quat> rotations, Share share_of) {
  for (size_t j = 0; j < worlds_.size(); ++j) {
    const int32_t parent = model_->skeleton.parents[j];
    const Quat above = parent == kNoJoint ? Quat::Identity() : worlds_[parent];
    worlds_[j] = above * rotations[j];
    const double share = drives(j) ? share_of(j) : 0;
    if (share == 0) continue;
    const Quat wanted = driven_frame(drives_[j], pose_) * drives_[j].alignment;
    worlds_[j] = share == 1 ? wanted : slerp(worlds_[j], wanted, share);
    rotations[j] = (above.conjugate() * worlds_[j]).normalized();
  }
}

void Guide::lay(size_t frame, std::span<Quat> rotations) {
  pose_ = pose_of(landmarks_at(frame), twists_[frame], rules_);
  for (const size_t side : {0, 1}) {
    const auto upper = static_cast<int32_t>(limb_role(side, kArm, kUpper));
    const Quat none = Quat::Identity();
    share_twist({upper, upper + 1, upper + 2, none, none, {{upper + 1, kForearmShare}}},
                pose_.frames);
  }
  turn_joints(rotations, [](size_t) { return 1; });
}

double Guide::share_to_restore(size_t frame, size_t joint) const {
  const Drive& drive = drives_[joint];
  if (drive.from == kHipsRole || drive.share > 0) return 0;
  const int32_t end = bone_ends_[joint];
  if (end == kNoJoint)
    return rules_.has_limits || !bears_points_[joint] ? pose_.shown[drive.from] : 0;
  const bool is_seen = sightings_->has(frame, joint) && sightings_->has(frame, end);
  return rules_.has_limits || (has_own_bones_ && is_seen) ? 1 : 0;
}

void Guide::restore(size_t frame, std::span<Quat> rotations) {
  turn_joints(rotations, [&](size_t joint) { return share_to_restore(frame, joint); });
}

}  // namespace marrow::ik
