#include "play/action.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace marrow {
namespace {

// Of the fastest clip's speed: an idle may drift this much.
constexpr double kStillShare = 0.05;
// The sine of the angle within which clips go the same way.
constexpr double kSameWay = 0.35;

std::vector<Vec2> velocities_of(std::span<const ActionClip> clips) {
  std::vector<Vec2> velocities(clips.size());
  for (size_t i = 0; i < clips.size(); ++i) {
    BoundClip& clip = clips[i].playhead.clip();
    const Vec3 velocity = clip.gait().velocity();
    // Ahead, and to the left.
    const Stride own = Stride{velocity.x(), velocity.z()}.seen_after(-clip.armature->heading());
    velocities[i] = {own.z, own.x};
  }
  return velocities;
}

/// Stills the idles, and lays the velocities along x if they share a line.
std::optional<Vec2> straighten(std::span<Vec2> velocities) {
  Vec2 line = std::ranges::max(velocities, {}, [](const Vec2& v) { return v.squaredNorm(); });
  const double fastest = line.norm();
  if (fastest == 0) {
    fail("bad-argument", {"none of these clips travels or takes steps, so their speeds are not "
                          "known. Give their places in the blend as options.at."});
  }
  line /= line.x() < -kSameWay * fastest ? -fastest : fastest;
  bool is_line = true;
  for (Vec2& v : velocities) {
    if (v.norm() < kStillShare * fastest) v.setZero();
    is_line = is_line && std::abs(v.x() * line.y() - v.y() * line.x()) <= kSameWay * v.norm();
  }
  if (!is_line) return std::nullopt;
  for (Vec2& v : velocities) v = {std::copysign(v.norm(), v.dot(line)), 0};
  return line;
}

/// On a line, a speed past the last clip's plays that one faster. With no clip that goes backwards,
/// the others are played backwards.
double weigh_on_line(BlendControl& blend) {
  const bool has_backward =
      std::ranges::any_of(blend.points, [](const Vec2& v) { return v.x() < 0; });
  const double wanted = blend.shown.x();
  blend_weights(blend.points, {has_backward ? wanted : std::abs(wanted), 0}, false, blend.weights);
  double reached = 0;
  for (size_t i = 0; i < blend.points.size(); ++i)
    reached += blend.weights[i] * blend.points[i].x();
  return reached == 0 ? 1 : wanted / reached;
}

/// Clips in step all take the weighted mean of their times for a step. So a slow stepper would go
/// faster than its own speed, and gets as much less weight.
void weigh_by_cadence(std::span<ActionClip> clips) {
  double before = 0;
  double after = 0;
  for (ActionClip& clip : clips) {
    if (!clip.cycle) continue;
    before += clip.weight;
    clip.weight *= static_cast<double>(clip.cycle->steps()) / clip.cycle->lap_seconds();
    after += clip.weight;
  }
  for (ActionClip& clip : clips) {
    if (clip.cycle && after > 0) clip.weight *= before / after;
  }
}

}  // namespace

void Action::place_clips(std::vector<Vec2> points) {
  blend = std::make_unique<BlendControl>();
  blend->are_velocities = points.empty();
  blend->points = points.empty() ? velocities_of(clips) : std::move(points);
  if (blend->are_velocities) blend->line = straighten(blend->points);
  blend->weights.resize(clips.size());
  for (ActionClip& clip : clips) {
    if (!blend->are_velocities) break;
    const Vec3& treadmill = clip.playhead.clip().gait().treadmill;
    clip.treadmill = {treadmill.x(), treadmill.z()};
  }
}

void Action::steer(const Vec2& point, double seconds) {
  const bool is_back = blend->line && point.dot(*blend->line) < -kSameWay * point.norm();
  blend->wanted = blend->line ? Vec2(is_back ? -point.norm() : point.norm(), 0) : point;
  blend->seconds_left = seconds;
  if (seconds == 0) ease(0);
}

void Action::ease(double seconds) {
  BlendControl& control = *blend;
  const bool arrives = seconds >= control.seconds_left;
  const double way = arrives ? 1 : seconds / control.seconds_left;
  control.shown = control.shown * (1 - way) + control.wanted * way;
  control.seconds_left = arrives ? 0 : control.seconds_left - seconds;
  rate = control.line ? weigh_on_line(control)
                      : blend_weights(control.points, control.shown, control.are_velocities,
                                      control.weights);
  for (size_t i = 0; i < clips.size(); ++i) clips[i].weight = control.weights[i];
  if (control.are_velocities) weigh_by_cadence(clips);
}

const ActionClip& Action::heaviest() const {
  return *std::ranges::max_element(clips, {}, &ActionClip::weight);
}

bool Action::finished() const {
  return std::ranges::all_of(
      clips, [&](const ActionClip& clip) { return clip.playhead.seconds_left(speed < 0) == 0; });
}

}  // namespace marrow
