#include "humanoid/clip_analysis.h"

#include <algorithm>

#include "base/rotation.h"
#include "humanoid/floor.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

constexpr size_t kPoseSamples = 20;
constexpr double kUsualLegMetres = 0.83;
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

/// The unit that makes `length` nearest to `usual_metres`. Centimetres win wherever plausible.
double guess_unit(double length, double usual_metres, std::span<const double> units) {
  const auto misfit = [&](double unit) {
    const double ratio = length * unit / usual_metres;
    return std::max(ratio, 1 / ratio) / (unit == 0.01 ? 1.5 : 1);
  };
  return std::ranges::min(units, {}, misfit);
}

double lowest_along(const Figure& figure, const Humanoid* body, const Pose& pose, const Vec3& up) {
  double lowest = std::numeric_limits<double>::infinity();
  for (int32_t j = 0; j < figure.joint_count(); ++j) {
    // A root above the hips stays on zero whichever way is up.
    if (body == nullptr || figure.contains(body->hips, j))
      lowest = std::min(lowest, pose.positions[j].dot(up));
  }
  return lowest;
}

/// Bodies mostly stand along the up axis, and touch zero on it even when they lie down.
Vec3 detect_up(const Figure& figure, const Humanoid* body, double size, const Vec3& expected) {
  Vec3 best = expected;
  double best_score = -1;
  for (int i = 0; i < 6; ++i) {
    const Vec3 axis = Vec3::Unit(i % 3) * (i < 3 ? 1 : -1);
    double score = mean_over(figure.samples(), [&](const Pose& pose) {
      const double lowest = lowest_along(figure, body, pose, axis) / size;
      const double touches = lowest > -0.08 && lowest < 0.2 ? 1.1 : 0;
      if (body == nullptr) return touches;
      Vec3 height = torso_vector(*body, pose);
      for (const BodySide& side : body->sides)
        height += pose.from_to(side.foot, side.upper_leg) / 2;
      return touches + unit(height).dot(axis);
    });
    score += (axis == expected ? 0.3 : 0) - (i == 1 || i == 2 ? 0 : 0.75);
    if (score <= best_score) continue;
    best = axis;
    best_score = score;
  }
  return best;
}

double extent_of(const Pose& pose) {
  double furthest = 0;
  for (const Vec3& position : pose.positions) {
    furthest = std::max(furthest, (position - pose.positions[0]).norm());
  }
  return furthest;
}

}  // namespace

Quat ClipAnalysis::turn() const { return frame_from(up, cross(up, facing)).conjugate(); }

Affine ClipAnalysis::to_world(double scale) const {
  return compose({Vec3(0, -floor_height * scale, 0), turn(), Vec3::Constant(scale)});
}

double ankle_rise(const BodyFrames& frames) {
  return std::max(0.0, -(frames.balls[0].y() + frames.balls[1].y()) / 2);
}

void warn_if_on_all_fours(const BodyFrames& frames, const char* whose, Warnings& warnings) {
  if (!frames.on_all_fours) return;
  warnings.push_back({"not-upright", join({"the ", whose,
                                           " stands on all fours, as an animal does, "
                                           "so retargeting it as a person will look wrong."})});
}

ClipAnalysis analyse(const Clip& clip, const SourceHints& hints) {
  // Metres, centimetres, millimetres; then, for people only, decimetres, inches, feet and CMU's
  // unit.
  constexpr std::array kUnits{1.0, 0.01, 0.001, 0.1, 0.0254, 0.3048, 0.0254 / 0.45};
  const Figure figure = figure_of(clip);
  ClipAnalysis result;
  result.humanoid = detect_humanoid(figure, hints.roles, result.warnings);
  const Humanoid* body = result.humanoid.body ? &*result.humanoid.body : nullptr;
  if (body != nullptr) result.frames = measure_body(figure, *body, hints.subject);
  warn_if_on_all_fours(result.frames, "motion's skeleton", result.warnings);
  const double size = body != nullptr ? result.frames.leg_length : extent_of(figure.rest());
  const Humanoid* person = result.frames.on_all_fours ? nullptr : body;
  result.metres_per_unit = hints.metres_per_unit.value_or(guess_unit(
      size, kUsualLegMetres, std::span(kUnits).first(person != nullptr ? kUnits.size() : 3)));

  const bool has_rest = result.frames.rest_pose != RestPose::kDegenerate;
  if (has_rest) result.rest_up = nearest_axis(rotate(result.frames.rest_body, Vec3::UnitY()));
  result.up = hints.up ? *hints.up : detect_up(figure, person, size, result.rest_up);
  if (!has_rest) result.rest_up = result.up;
  // Without a rest pose to go by, the axes turn the shortest way, as exporters turn them.
  const Quat usual = rotation_between(Vec3::UnitY(), result.up);
  const Quat body_frame = has_rest && result.rest_up == result.up ? result.frames.rest_body : usual;
  result.facing = hints.facing.value_or(nearest_axis(rotate(body_frame, Vec3::UnitZ())));
  if (result.facing.dot(result.up) != 0) {
    fail("bad-argument", {"the facing axis must lie across the up axis."});
  }
  if (hints.floor_height) {
    result.floor_height = *hints.floor_height;
  } else if (body != nullptr) {
    result.floor_height = detect_floor(clip, *body, result.frames, result.up);
  }
  return result;
}

SourceHints with_scene_space(const Clip& clip, SourceHints hints) {
  const ClipAnalysis found =
      analyse(clip, {.up = Vec3::UnitY(), .roles = hints.roles, .subject = hints.subject});
  const double leg = found.frames.leg_length;
  if (!found.humanoid.body || (leg > kShortestLegMetres && leg < kLongestLegMetres))
    hints.metres_per_unit = 1;
  if (found.rest_up != Vec3::UnitY()) return hints;
  hints.up = Vec3::UnitY();
  if (!found.humanoid.body || found.frames.rest_pose == RestPose::kDegenerate) return hints;
  const double ankle = clip.skeleton.rest_worlds()[found.humanoid.body->sides[0].foot](1, 3);
  const double ball = ankle - ankle_rise(found.frames);
  if (ball > kLowestBall * leg && ball < kHighestBall * leg &&
      found.floor_height > ball - kDeepestDip * leg) {
    hints.floor_height = ball;
  }
  return hints;
}

}  // namespace marrow
