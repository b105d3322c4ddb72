#include "ik/people/guide.h"

#include "base/rotation.h"
#include "ik/landmarks/spline.h"

namespace marrow::ik {
namespace {

// A straight limb goes back to its natural twist in about half a second.
constexpr SplineTimes kTwistTimes{.detail = 0.06};
constexpr double kNaturalTwistTrust = 0.01;
// The noise, in legs, at which a clear bend has a trust of 1; and the bounds of that trust.
constexpr double kUsualNoise = 0.035;
constexpr double kLeastTwistTrust = 0.3;
constexpr double kMostTwistTrust = 200;
constexpr double kGuessedTwistTrust = 0.2;  // of a bend at a joint that is hidden

}  // namespace

Guide::Guide(const SkeletonModel& model, const PointTracks& filled, const Sightings& sightings,
             const Mended& mended, const Vec3& up, bool has_own_bones)
    : model_(&model),
      filled_(&filled),
      sightings_(&sightings),
      rules_{up, (model.frames.balls[0] + model.frames.balls[1]) / 2, mended.is_noisy(),
             model.hinge_degrees},
      noise_(mended.noise),
      detail_seconds_(mended.detail_seconds),
      has_own_bones_(has_own_bones),
      drives_(part_drives(*model.body, model.frames.anatomical)),
      limbs_(drives_.size(), kNoJoint),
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
      if (std::max(lower, end) < std::ssize(worlds_))
        limbs_[upper] = limbs_[lower] = static_cast<int32_t>(2 * s + kind);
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

std::array<int32_t, 3> Guide::limb_of(size_t limb) const {
  return model_->body->sides[limb / 2].limb(static_cast<LimbKind>(limb % 2));
}

bool Guide::is_seen_whole(size_t frame, size_t limb) const {
  return std::ranges::all_of(limb_of(limb), [&](int32_t joint) {
    return joint < std::ssize(worlds_) && sightings_->has(frame, joint);
  });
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
      const double own =
          (is_seen_whole(f, limb) ? clear_trust : kGuessedTwistTrust) * seen.squaredNorm();
      trust[f] = own + kNaturalTwistTrust;
      track[f] << (seen.normalized() * own + Eigen::Vector2d(kNaturalTwistTrust, 0)) / trust[f], 0,
          0;
    }
    fit_spline(track, trust, filled_->frame_time, kTwistTimes);
    for (size_t f = 0; f < frames; ++f) twists_[f][limb] = track[f].head<2>();
  }
}

template <class Wanted>
void Guide::turn_joints(std::span<Quat> rotations, Wanted wanted_of) {
  for (size_t j = 0; j < worlds_.size(); ++j) {
    const int32_t parent = model_->skeleton.parents[j];
    const Quat above = parent == kNoJoint ? Quat::Identity() : worlds_[parent];
    const Quat carried = above * rotations[j];
    worlds_[j] = drives(j) ? wanted_of(j, carried) : carried;
    if (drives(j)) rotations[j] = (above.conjugate() * worlds_[j]).normalized();
  }
}

Quat Guide::shown_rotation(size_t joint) const {
  return driven_frame(drives_[joint], pose_) * drives_[joint].alignment;
}

void Guide::lay(size_t frame, std::span<Quat> rotations) {
  pose_ = pose_of(landmarks_at(frame), twists_[frame], rules_);
  for (const size_t side : {0, 1}) {
    const auto upper = static_cast<int32_t>(limb_role(side, kArm, kUpper));
    const Quat none = Quat::Identity();
    share_twist(
        {upper, upper + 1, upper + 2, none, none, {{upper + 1, model_->forearm_shares[side]}}},
        pose_.frames);
  }
  turn_joints(rotations, [&](size_t joint, const Quat&) { return shown_rotation(joint); });
}

double Guide::share_to_restore(size_t frame, size_t joint) const {
  const Drive& drive = drives_[joint];
  if (drive.from == kHipsRole || drive.share > 0) return 0;
  if (limbs_[joint] == kNoJoint)
    return rules_.has_limits || !bears_points_[joint] ? pose_.shown[drive.from] : 0;
  const auto [upper, lower, end] = limb_of(limbs_[joint]);
  const std::vector<int32_t>& parents = model_->skeleton.parents;
  // A joint in between may have bent to meet its own point.
  const bool is_seen =
      is_seen_whole(frame, limbs_[joint]) && parents[end] == lower && parents[lower] == upper;
  return rules_.has_limits || (has_own_bones_ && is_seen) ? 1 : 0;
}

void Guide::restore(size_t frame, std::span<Quat> rotations) {
  turn_joints(rotations, [](size_t, const Quat& carried) { return carried; });
  // A part that was solved for points of its own stays on them.
  turn_joints(rotations, [&](size_t joint, const Quat& carried) {
    return slerp(bears_points_[joint] ? worlds_[joint] : carried, shown_rotation(joint),
                 share_to_restore(frame, joint));
  });
}

}  // namespace marrow::ik
