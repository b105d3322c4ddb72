#include "edit/loop.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "edit/edited_clip.h"
#include "import/posed_clip.h"
#include "limbs/two_bone_ik.h"
#include "model/rest_pose.h"

namespace marrow {
namespace {

// A change of velocity is spread over this time on each side of the seam.
constexpr double kEaseSeconds = 0.2;
// In legs a second. A slower body only drifts, and comes back; a slower foot is planted.
constexpr double kLeastTravel = 0.1;
constexpr double kPlantedSpeed = 0.5;
// In legs: so little that a straight knee stays so.
constexpr double kReachMargin = 1e-9;
// A bent knee is not straightened further than this, where it would snap.
constexpr double kLongestReach = 0.998;

Vec3 turn_between(const Quat& from, const Quat& to) {
  return vector_from_rotation(multiply(from.conjugate(), to));
}

/// Closes tracks. `shares` say how much of the gap each frame has taken, from 0 to 1.
class Closer {
 public:
  Closer(std::vector<double> shares, double frame_time)
      : shares_(std::move(shares)), last_(shares_.size() - 1), eases_(shares_.size()) {
    const double width =
        std::min(std::max(kEaseSeconds / frame_time, 2.0), static_cast<double>(last_) / 2);
    // Zero at the seam, and one at the frame beside it.
    for (size_t f = 1; width >= 2 && static_cast<double>(f) < width; ++f) {
      const auto at = static_cast<double>(f);
      eases_[f] = eases_[last_ - f] = at * std::pow((width - at) / (width - 1), 2);
    }
  }

  /// The track ends `travel` from where it starts.
  void close(std::span<Vec3> track, const Vec3& travel) const {
    const Vec3 gap = track[0] + travel - track[last_];
    for (size_t f = 0; f <= last_; ++f) track[f] += gap * shares_[f];
    const Vec3 kink = (track[1] - track[0]) - (track[last_] - track[last_ - 1]);
    for (size_t f = 0; f <= last_; ++f) track[f] -= kink * (eases_[f] / 2);
  }

  void close(std::span<Quat> track) const {
    const auto turn = [&](size_t f, const Vec3& by) {
      track[f] = multiply(track[f], rotation_from_vector(by));
    };
    const Vec3 gap = turn_between(track[last_], track[0]);
    for (size_t f = 0; f <= last_; ++f) turn(f, gap * shares_[f]);
    const Vec3 kink =
        turn_between(track[0], track[1]) - turn_between(track[last_ - 1], track[last_]);
    for (size_t f = 0; f <= last_; ++f) turn(f, kink * (-eases_[f] / 2));
  }

 private:
  std::vector<double> shares_;
  size_t last_;
  std::vector<double> eases_;
};

struct FootPath {
  std::array<int32_t, 3> leg;
  std::vector<Vec3> places;
  std::vector<Quat> turns;
};

std::vector<FootPath> foot_paths(const EditedClip& edit) {
  std::vector<FootPath> feet;
  const std::vector<int32_t>& parents = edit.clip.skeleton.parents;
  const Humanoid body = edit.analysis.humanoid.body.value_or(Humanoid{});
  for (const BodySide& side : body.sides) {
    const std::array leg = side.limb(kLeg);
    const auto is_real = [&](int32_t joint) { return edit.real(joint) != kNoJoint; };
    if (std::ranges::all_of(leg, is_real) && is_ancestor(parents, leg[0], leg[1]) &&
        is_ancestor(parents, leg[1], leg[2]) && parents[leg[0]] != kNoJoint)
      feet.push_back({leg});
  }
  WorldPose pose(edit.clip);
  for (size_t f = 0; f < edit.clip.frame_count; ++f) {
    pose.move_to(f);
    for (FootPath& foot : feet) {
      foot.places.push_back(pose.positions()[foot.leg[2]]);
      foot.turns.push_back(pose.rotations()[foot.leg[2]]);
    }
  }
  return feet;
}

/// The ground's step under a clip that is on the spot: the usual one of the lower foot.
Vec3 ground_step(std::span<const FootPath> feet, const Vec3& up) {
  std::array<std::vector<double>, 3> steps;
  for (size_t f = 1; !feet.empty() && f < feet[0].places.size(); ++f) {
    const FootPath& lower = *std::ranges::min_element(
        feet, {}, [&](const FootPath& foot) { return foot.places[f].dot(up); });
    for (int axis = 0; axis < 3; ++axis)
      steps[axis].push_back(lower.places[f][axis] - lower.places[f - 1][axis]);
  }
  return across({median(steps[0]), median(steps[1]), median(steps[2])}, up);
}

std::vector<double> swing_shares(const FootPath& foot, const Vec3& ground, double planted_step) {
  std::vector<double> shares{0};
  shares.reserve(foot.places.size());
  for (size_t f = 1; f < foot.places.size(); ++f) {
    const double step = (foot.places[f] - foot.places[f - 1] - ground).norm();
    // A foot that never swings drifts evenly.
    shares.push_back(shares.back() + std::max(step - planted_step, planted_step * 1e-4));
  }
  const double total = shares.back();
  for (double& share : shares) share /= total;
  return shares;
}

void put_foot(EditedClip& edit, const WorldPose& pose, const FootPath& foot, size_t f) {
  const auto [upper, lower, end] = foot.leg;
  const double scale = 1 / edit.leg();
  const auto at = [&](int32_t joint) -> Vec3 { return pose.positions()[joint] * scale; };
  const auto world = [&](int32_t joint) { return pose.rotations()[joint]; };
  LegPose leg{at(upper), at(lower), at(end), at(end), Quat::Identity(), Quat::Identity()};
  const double length = (leg.knee - leg.hip).norm() + (leg.ankle - leg.knee).norm();
  const double longest = std::max((leg.ankle - leg.hip).norm(), kLongestReach * length);
  const Vec3 way = foot.places[f] * scale - leg.hip;
  reach(leg, leg.hip + way * std::min(1.0, longest / way.norm()), kReachMargin);
  const auto set = [&](int32_t joint, const Quat& parent_turn, const Quat& wanted) {
    const Quat above = multiply(parent_turn, world(edit.clip.skeleton.parents[joint]));
    edit.rotation(f, joint) = multiply(above.conjugate(), wanted);
  };
  set(upper, Quat::Identity(), multiply(leg.thigh, world(upper)));
  set(lower, leg.thigh, multiply(leg.shin, world(lower)));
  set(end, leg.shin, foot.turns[f]);
}

/// Runs `change` on each column of some rows.
template <class T, class Change>
void for_each_track(std::vector<T>& rows, size_t frames, Change change) {
  const size_t width = rows.size() / frames;
  std::vector<T> track(frames);
  for (size_t column = 0; column < width; ++column) {
    for (size_t f = 0; f < frames; ++f) track[f] = rows[f * width + column];
    change(column, std::span(track));
    for (size_t f = 0; f < frames; ++f) rows[f * width + column] = track[f];
  }
}

}  // namespace

void close_loop(Clip& clip, const SourceHints& hints) {
  const size_t frames = clip.frame_count;
  if (frames < 2) return;
  EditedClip edit(clip, hints);
  const Vec3& up = edit.analysis.up;
  const double leg_step = edit.leg() * clip.frame_time;
  WorldPose pose(edit.clip);
  pose.move_to(frames - 1);
  Vec3 travel = pose.positions()[edit.pelvis];
  pose.move_to(0);
  travel = across(travel - pose.positions()[edit.pelvis], up);
  const bool travels = travel.norm() > kLeastTravel * leg_step * static_cast<double>(frames - 1);
  if (!travels) travel.setZero();
  std::vector<FootPath> feet = foot_paths(edit);

  std::vector<double> even(frames);
  for (size_t f = 0; f < frames; ++f)
    even[f] = static_cast<double>(f) / static_cast<double>(frames - 1);
  const Closer closer(std::move(even), clip.frame_time);
  for_each_track(edit.clip.translations, frames, [&](size_t column, std::span<Vec3> track) {
    const int32_t joint = edit.clip.translated_joints[column];
    const int32_t parent = clip.skeleton.parents[joint];
    const Quat above = parent == kNoJoint ? Quat::Identity() : pose.rotations()[parent];
    const bool carries = std::ranges::count(edit.carriers, joint) > 0;
    closer.close(track, carries ? rotate(above.conjugate(), travel) : Vec3::Zero());
  });
  const auto close_rotations = [&] {
    for_each_track(edit.clip.rotations, frames,
                   [&](size_t, std::span<Quat> track) { closer.close(track); });
  };
  close_rotations();

  const Vec3 ground = travels ? Vec3::Zero() : ground_step(feet, up);
  for (FootPath& foot : feet) {
    const Closer swinging(swing_shares(foot, ground, kPlantedSpeed * leg_step), clip.frame_time);
    swinging.close(foot.places, travel);
    swinging.close(foot.turns);
  }
  for (size_t f = 0; f < frames; ++f) {
    pose.move_to(f);
    for (const FootPath& foot : feet) put_foot(edit, pose, foot, f);
  }
  // Near straight, a knee makes much of a small change.
  close_rotations();
  take_from_world_axes(std::move(edit.clip), clip);
  for_each_track(clip.scales, frames,
                 [&](size_t, std::span<Vec3> track) { closer.close(track, Vec3::Zero()); });
}

void close_rows(std::span<double> rows, size_t width) {
  const size_t last = rows.size() / width - 1;
  for (size_t column = 0; last > 0 && column < width; ++column) {
    const double gap = (rows[column] - rows[last * width + column]) / static_cast<double>(last);
    for (size_t f = 1; f <= last; ++f) rows[f * width + column] += gap * static_cast<double>(f);
  }
}

}  // namespace marrow
