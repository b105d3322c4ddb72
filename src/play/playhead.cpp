#include "play/playhead.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace marrow {
namespace {

LocalPose reference_of(const PreparedClip& keys, bool holds_differences, const Hierarchy& nodes) {
  LocalPose pose = nodes.rest;
  if (holds_differences) {
    for (size_t node = 0; node < pose.row_length(); ++node) pose.set(node, {.scale = Vec3::Zero()});
  } else {
    keys.sample(0, pose);
  }
  return pose;
}

/// `count` is a whole number, of either sign.
Affine repeated(Affine step, double count) {
  if (count < 0) step = inverse(step);
  Affine total = Affine::Identity();
  for (auto left = static_cast<uint32_t>(std::min(std::abs(count), 1e9)); left > 0; left /= 2) {
    if (left % 2 == 1) total = total * step;
    step = step * step;
  }
  return total;
}

}  // namespace

BoundClip::BoundClip(std::span<const KeyTrack> tracks, double duration, bool holds_differences,
                     const Hierarchy& nodes)
    : keys(tracks, duration, nodes),
      reference(reference_of(keys, holds_differences, nodes)),
      carrier(tracks, nodes, reference) {}

Playhead::Playhead(std::shared_ptr<const BoundClip> clip, Loop loop, RootMotion root_motion)
    : clip_(std::move(clip)),
      loop_(loop),
      root_motion_(clip_->carrier.node() == kNoJoint ? RootMotion::kNone : root_motion) {
  if (root_motion_ != RootMotion::kNone && clip_->carrier.node() == 0) {
    fail("bad-argument", {"this clip moves the root itself, so its root motion has nothing to "
                          "carry. Put the root in a Group, and pass that."});
  }
}

double Playhead::time() const {
  const double duration = clip_->keys.duration();
  return phase_ > duration ? 2 * duration - phase_ : phase_;
}

bool Playhead::finished() const {
  return loop_ == Loop::kOnce && phase_ == (speed < 0 ? 0 : clip_->keys.duration());
}

void Playhead::seek(double time) {
  const double duration = clip_->keys.duration();
  const double period = loop_ == Loop::kPingPong ? 2 * duration : duration;
  // Seeking to the very end shows the last frame, not the first.
  const bool wraps = loop_ != Loop::kOnce && period > 0 && time != period;
  if (wraps) time -= std::floor(time / period) * period;
  phase_ = std::clamp(time, 0.0, period);
}

Stride Playhead::advance(double seconds, const LocalPose& rest, LocalPose& scratch) {
  const double start = time();
  const double unwrapped = phase_ + seconds * speed;
  if (unwrapped == phase_) return {};
  const double duration = clip_->keys.duration();
  seek(loop_ == Loop::kRepeat && unwrapped == duration ? 0 : unwrapped);
  if (root_motion_ == RootMotion::kNone) return {};

  scratch = rest;
  const auto footing_at = [&](double at) {
    clip_->keys.sample(at, scratch);
    return clip_->carrier.footing(scratch, root_motion_);
  };
  Affine end = footing_at(time());
  if (loop_ == Loop::kRepeat && unwrapped != phase_ && duration > 0) {
    // Each lap starts where the last one ended.
    const Affine lap = footing_at(duration) * inverse(footing_at(0));
    end = repeated(lap, std::round((unwrapped - phase_) / duration)) * end;
  }
  Stride stride = Stride::of(inverse(footing_at(start)) * end);
  stride.carrier = clip_->carrier.node();
  return stride;
}

void Playhead::sample(LocalPose& pose) const {
  clip_->keys.sample(time(), pose);
  if (root_motion_ != RootMotion::kNone) clip_->carrier.hold_in_place(pose, root_motion_);
}

}  // namespace marrow
