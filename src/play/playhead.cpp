#include "play/playhead.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace marrow {
namespace {

/// Those after `from`, up to and with `to`, in the order that they are passed.
void send_cues(const BoundClip& clip, double from, double to, bool with_first, EventQueue& queue,
               uint32_t kinds) {
  const std::span<const Cue> cues = clip.cues();
  for (size_t i = 0; i < cues.size(); ++i) {
    const Cue& cue = cues[to < from ? cues.size() - 1 - i : i];
    const bool is_passed = cue.time == from
                               ? with_first
                               : cue.time >= std::min(from, to) && cue.time <= std::max(from, to);
    if (is_passed && (kinds & bit_of(cue.kind)) != 0) queue.send(cue.kind, clip.id, cue.index);
  }
}

}  // namespace

Playhead::Playhead(std::shared_ptr<BoundClip> clip, Loop loop, RootMotion root_motion,
                   double passes)
    : clip_(std::move(clip)),
      duration_(clip_->keys.duration()),
      passes_left_(loop == Loop::kOnce ? 0 : passes - 1),
      loop_(loop),
      root_motion_(clip_->carrier.node() == kNoJoint ? RootMotion::kNone : root_motion) {
  if (is_in_place()) clip_->prepare_root_motion();
  seek(0);
}

double Playhead::seconds_left(bool backwards) const {
  if (std::isinf(passes_left_)) return INFINITY;
  return passes_left_ * duration_ + (backwards ? into_pass_ : duration_ - into_pass_);
}

void Playhead::seek(double time) {
  const double period = loop_ == Loop::kPingPong ? 2 * duration_ : duration_;
  // Seeking to the very end shows the last frame, not the first.
  const bool wraps = loop_ != Loop::kOnce && period > 0 && time != period;
  if (wraps) time -= std::floor(time / period) * period;
  time = std::clamp(time, 0.0, period);
  is_way_back_ = time > duration_;
  into_pass_ = is_way_back_ ? time - duration_ : time;
  is_fresh_ = true;
  if (is_in_place()) footing_ = clip_->carrier.footing(this->time(), root_motion_);
}

Stride Playhead::advance(double seconds, EventQueue& queue, uint32_t cues) {
  const double left = seconds_left(seconds < 0);
  // A clip of one frame ends as soon as it is asked to move.
  if (seconds == 0 || (left == 0 && !(is_fresh_ && duration_ == 0))) return {};
  const bool ends = std::abs(seconds) >= left;
  double passes = 0;
  double end = 0;
  if (ends) {
    passes = std::copysign(passes_left_, seconds);
    end = seconds > 0 ? duration_ : 0;
  } else if (duration_ > 0) {
    passes = std::floor((into_pass_ + seconds) / duration_);
    end = std::clamp(into_pass_ + seconds - passes * duration_, 0.0, duration_);
  }
  if (queue.wanted != bit_of(EventKind::kReturned)) send_events(passes, end, queue, cues);
  if (ends) queue.send(EventKind::kFinished, clip_->id);

  if (loop_ == Loop::kPingPong && std::fmod(passes, 2) != 0) is_way_back_ = !is_way_back_;
  into_pass_ = end;
  passes_left_ -= std::abs(passes);
  is_fresh_ = false;
  if (!is_in_place()) return {};

  const Carrier& carrier = clip_->carrier;
  const Stride from = footing_.undone();
  footing_ = carrier.footing(time(), root_motion_);
  if (loop_ != Loop::kRepeat || passes == 0) return from.then(footing_);
  // Each lap starts where the last one ended.
  const Stride lap =
      carrier.footing(duration_, root_motion_).then(carrier.footing(0, root_motion_).undone());
  return from.then(lap.repeated(passes)).then(footing_);
}

void Playhead::send_events(double passes, double end, EventQueue& queue, uint32_t cues) const {
  const double exit = passes > 0 ? duration_ : 0;
  double from = into_pass_;
  bool with_first = is_fresh_;
  bool is_way_back = is_way_back_;
  const auto pass_to = [&](double to) {
    send_cues(*clip_, is_way_back ? duration_ - from : from, is_way_back ? duration_ - to : to,
              with_first, queue, cues);
  };
  const auto count =
      static_cast<size_t>(std::min<double>(std::abs(passes), limits::kLapsInOneUpdate));
  for (size_t pass = 0; pass < count; ++pass) {
    pass_to(exit);
    queue.send(EventKind::kLoop, clip_->id);
    from = duration_ - exit;
    // A ping-pong turns on the instant that it has just passed.
    with_first = loop_ != Loop::kPingPong;
    if (loop_ == Loop::kPingPong) is_way_back = !is_way_back;
  }
  pass_to(end);
}

void Playhead::sample(LocalPose& pose, double ahead) const {
  const double at = time() + (is_way_back_ ? -ahead : ahead);
  clip_->keys.sample(at, pose);
  if (!is_in_place()) return;
  const Stride footing = ahead == 0 ? footing_ : clip_->carrier.footing(at, root_motion_);
  clip_->carrier.hold_in_place(pose, footing, *clip_->armature);
}

}  // namespace marrow
