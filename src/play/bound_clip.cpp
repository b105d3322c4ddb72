#include "play/bound_clip.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/simd_geometry.h"

namespace marrow {
namespace {

constexpr double kExtentSamplesPerSecond = 30;
constexpr double kMostExtentSamples = 4000;
// For what lies between the samples.
constexpr float kExtentMargin = 1.1F;

float largest_scale(const LocalPose& pose, size_t node) {
  return __builtin_reduce_max(simd::abs(pose.at(Channel::kScale, node)));
}

}  // namespace

ClipExtent extent_of(const LocalPose& pose, const Hierarchy& nodes) {
  struct Chain {
    float length = 0;
    float scale = 1;
    float rest_scale = 1;
  };
  std::vector<Chain> chains(nodes.size());
  ClipExtent extent;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const Chain above = node == 0 ? Chain{} : chains[nodes.parents[node]];
    const Chain own = chains[node] = {
        above.length + above.scale * simd::length(pose.at(Channel::kTranslation, node)),
        above.scale * largest_scale(pose, node),
        above.rest_scale * largest_scale(nodes.rest, node)};
    extent.reach = std::max(extent.reach, own.length);
    if (own.rest_scale > 0) extent.growth = std::max(extent.growth, own.scale / own.rest_scale);
  }
  return extent;
}

BoundClip::BoundClip(std::shared_ptr<const Armature> on, std::span<const KeyTrack> tracks,
                     double duration, bool holds_differences)
    : armature(std::move(on)),
      keys(tracks, duration, armature->nodes),
      reference(armature->nodes.rest),
      carrier(tracks, armature->nodes),
      even_cycle(StepCycle::even(duration)) {
  if (!holds_differences) {
    keys.sample(0, reference);
    return;
  }
  std::ranges::fill(reference.slots(), simd::splat(0));
  for (size_t node = 0; node < reference.row_length(); ++node)
    reference.at(Channel::kRotation, node)[3] = 1;
}

void BoundClip::add_cue(const Cue& cue) {
  const auto later = [&](const Cue& other) { return other.time > cue.time; };
  cues_.insert(std::ranges::find_if(cues_, later), cue);
}

void BoundClip::prepare_root_motion() {
  if (carrier.node() == 0) {
    fail("bad-argument", {"this clip moves the root itself, so its root motion has nothing to "
                          "carry. Put the root in a Group, and pass that."});
  }
  carrier.trace_path(keys, *armature);
}

const Gait& BoundClip::gait() {
  if (has_footsteps_) return gait_;
  Stride lap;
  if (carrier.node() > 0 && keys.duration() > 0) {
    prepare_root_motion();
    const Stride start = carrier.footing(0, RootMotion::kTravel);
    lap = start.undone().then(carrier.footing(keys.duration(), RootMotion::kTravel)) *
          (1 / keys.duration());
  }
  gait_ = measure_gait(keys, *armature, {lap.x, 0, lap.z});
  if (!has_marked_steps) {
    for (const Cue& cue : gait_.footsteps) add_cue(cue);
  }
  has_footsteps_ = armature->anatomy.has_value();
  return gait_;
}

ClipExtent BoundClip::measure_extent(bool in_place) {
  LocalPose pose = armature->nodes.rest;
  const auto gaps = static_cast<size_t>(
      std::clamp(keys.duration() * kExtentSamplesPerSecond, 1.0, kMostExtentSamples));
  ClipExtent extent;
  for (size_t i = 0; i <= gaps; ++i) {
    const double time = keys.duration() * static_cast<double>(i) / static_cast<double>(gaps);
    keys.sample(time, pose);
    if (in_place)
      carrier.hold_in_place(pose, carrier.footing(time, RootMotion::kTravel), *armature);
    const ClipExtent own = extent_of(pose, armature->nodes);
    extent = {std::max(extent.reach, own.reach * kExtentMargin),
              std::max(extent.growth, own.growth)};
  }
  return extent;
}

}  // namespace marrow
