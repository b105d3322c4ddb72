#include "humanoid/clip_analysis.h"

#include <algorithm>

#include "base/rotation.h"
#include "humanoid/units.h"
#include "humanoid/up_axis.h"
#include "model/glitches.h"

namespace marrow {
namespace {

constexpr size_t kPoseSamples = 20;
// A scene whose legs are outside these is not in metres.
constexpr double kShortestLegMetres = 0.1;
constexpr double kLongestLegMetres = 2.5;
// In legs: where the ball of a foot that stands on zero can be, and how far feet may dip below it.
constexpr double kLowestBall = -0.05;
constexpr double kHighestBall = 0.25;
constexpr double kDeepestDip = 0.1;

Figure figure_of(const Clip& clip) {
  const Skeleton& skeleton = clip.skeleton;
  Pose rest{std::vector(skeleton.size(), Quat::Identity()), skeleton.offsets};
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.parents[j] != kNoJoint) rest.positions[j] += rest.positions[skeleton.parents[j]];
  }
  std::vector<Pose> samples(std::min(kPoseSamples, clip.frame_count));
  WorldPose pose(clip);
  for (size_t i = 0; i < samples.size(); ++i) {
    pose.move_to(i * clip.frame_count / samples.size());
    samples[i].rotations.assign(pose.rotations().begin(), pose.rotations().end());
    samples[i].positions.assign(pose.positions().begin(), pose.positions().end());
  }
  return {skeleton, std::move(rest), std::move(samples)};
}

double extent_of(const Pose& pose) {
  double furthest = 0;
  for (const Vec3& position : pose.positions) {
    furthest = std::max(furthest, (position - pose.positions[0]).norm());
  }
  return furthest;
}

/// Sets the axes that are not given. `found` is the up axis, were it not given.
void settle_axes(const SourceHints& hints, const Vec3& found, ClipAnalysis& result) {
  const bool has_rest = result.frames.rest_pose != RestPose::kDegenerate;
  result.up = hints.up.value_or(found);
  if (!has_rest) result.rest_up = result.up;
  if (!hints.up && result.up != result.rest_up) {
    result.warnings.push_back(
        {"up-axis-changed", join({"it rests with ", axis_name(result.rest_up),
                                  " up, but its feet stand with ", axis_name(result.up),
                                  " up, which was believed. If it is lying down, give --up-axis ",
                                  axis_name(result.rest_up), "."})});
  }
  // Without a rest pose to go by, the axes turn the shortest way, as exporters turn them.
  const Quat usual = rotation_between(Vec3::UnitY(), result.up);
  const Quat frame = has_rest && result.rest_up == result.up ? result.frames.rest_axes : usual;
  result.facing = hints.facing.value_or(nearest_axis(rotate(frame, Vec3::UnitZ())));
  if (result.facing.dot(result.up) != 0) {
    fail("bad-argument", {"the facing axis must lie across the up axis."});
  }
}

/// `clip` has every joint of the body.
void measure_space(const Clip& clip, const Figure& figure, const Humanoid& body,
                   const SourceHints& hints, ClipAnalysis& result) {
  const BodyFrames& frames = result.frames = measure_body(figure, body, hints.subject);
  if (frames.rest_pose != RestPose::kDegenerate)
    result.rest_up = nearest_axis(rotate(frames.rest_axes, Vec3::UnitY()));
  const Footing footing(clip, body, frames);
  const bool is_person = !result.humanoid.certainty.is_on_all_fours;
  settle_axes(hints,
              is_person ? up_axis_of_body(footing, result.rest_up)
                        : up_axis_of_shape(figure, frames.leg_length),
              result);
  result.metres_per_unit = hints.metres_per_unit ? *hints.metres_per_unit
                           : is_person
                               ? units_of_person(clip, body, frames, result.up, result.warnings)
                               : units_of_shape(frames.leg_length);
  result.floor_height = hints.floor_height ? *hints.floor_height : detect_floor(footing, result.up);
  result.uneven_floor = detect_uneven_floor(footing, result.up);
}

ClipAnalysis analyse_sound(const Clip& clip, const SourceHints& hints) {
  Figure figure = figure_of(clip);
  ClipAnalysis result;
  result.humanoid = detect_humanoid(figure, hints.roles, "motion", result.warnings);
  const std::optional<Humanoid>& body = result.humanoid.body;
  const std::vector<StandIn>& stand_ins = result.humanoid.stand_ins;
  if (!body) {
    const double size = extent_of(figure.rest());
    settle_axes(hints, up_axis_of_shape(figure, size), result);
    result.metres_per_unit = hints.metres_per_unit.value_or(units_of_shape(size));
    result.floor_height = hints.floor_height.value_or(0);
  } else if (stand_ins.empty()) {
    measure_space(clip, figure, *body, hints, result);
  } else {
    measure_space(with_stand_ins(clip, stand_ins), figure, *body, hints, result);
  }
  return result;
}

}  // namespace

Quat ClipAnalysis::turn() const { return frame_from(up, cross(up, facing)).conjugate(); }

Affine ClipAnalysis::to_world(double scale) const {
  return compose({Vec3(0, -floor_height * scale, 0), turn(), Vec3::Constant(scale)});
}

Affine ClipAnalysis::to_level_world(double scale) const {
  if (!uneven_floor || !uneven_floor->normal) return to_world(scale);
  return compose({Vec3(0, -uneven_floor->height * scale, 0),
                  multiply(turn(), rotation_between(*uneven_floor->normal, up)),
                  Vec3::Constant(scale)});
}

Clip with_stand_ins(const Clip& clip, std::span<const StandIn> stand_ins) {
  Clip whole = clip;
  for (const StandIn& each : stand_ins) {
    whole.skeleton.names.emplace_back();
    whole.skeleton.parents.push_back(each.parent);
    whole.skeleton.offsets.push_back(each.offset);
  }
  const size_t joints = whole.skeleton.size();
  whole.rotations.assign(clip.frame_count * joints, Quat::Identity());
  for (size_t f = 0; f < clip.frame_count; ++f)
    std::ranges::copy(clip.rotations_at(f), &whole.rotations[f * joints]);
  return whole;
}

ClipAnalysis analyse(const Clip& clip, const SourceHints& hints) {
  const std::vector<size_t> glitches = find_glitches(clip);
  if (glitches.empty()) return analyse_sound(clip, hints);
  Clip bridged = clip;
  bridge_frames(bridged, glitches);
  ClipAnalysis result = analyse_sound(bridged, hints);
  result.has_glitches = true;
  result.warnings.push_back(
      {"glitch-frames",
       join({"the body jumps out of its place or pose in ", describe_frames(glitches),
             ". The other frames are not affected; --repair bridges it."})});
  return result;
}

SourceHints with_scene_space(const Clip& clip, SourceHints hints) {
  const ClipAnalysis found = analyse(
      clip,
      {.metres_per_unit = 1, .up = Vec3::UnitY(), .roles = hints.roles, .subject = hints.subject});
  const double leg = found.frames.leg_length;
  if (!found.humanoid.body || (leg > kShortestLegMetres && leg < kLongestLegMetres))
    hints.metres_per_unit = 1;
  if (found.rest_up != Vec3::UnitY()) return hints;
  hints.up = Vec3::UnitY();
  if (!found.humanoid.body || found.frames.rest_pose == RestPose::kDegenerate) return hints;
  const double ankle = with_stand_ins({clip.skeleton}, found.humanoid.stand_ins)
                           .skeleton.rest_worlds()[found.humanoid.body->sides[0].foot](1, 3);
  const double ball = ankle - ankle_rise(found.frames);
  if (ball > kLowestBall * leg && ball < kHighestBall * leg &&
      found.floor_height > ball - kDeepestDip * leg) {
    hints.floor_height = ball;
  }
  return hints;
}

}  // namespace marrow
