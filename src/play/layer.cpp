#include "play/layer.h"

#include <algorithm>
#include <cmath>

#include "play/blend_poses.h"

namespace marrow {
namespace {

using simd::F32x4;

// A blend that is nearly all idle moves its feet too little to be heard.
constexpr double kLeastSteppingWeight = 0.05;

/// `out` becomes `scale` times `values`, and times `mask` unless it is empty.
void scale_slots(std::span<const float> values, float scale, std::span<const float> mask,
                 std::span<float> out) {
  for (size_t i = 0; i < values.size(); i += 4) {
    const F32x4 scaled = simd::min(simd::load(&values[i]), simd::splat(1)) * scale;
    simd::store(&out[i], mask.empty() ? scaled : scaled * simd::load(&mask[i]));
  }
}

void add_slots(std::span<const float> values, std::span<float> sums) {
  for (size_t i = 0; i < values.size(); i += 4) {
    simd::store(&sums[i], simd::load(&sums[i]) + simd::load(&values[i]));
  }
}

/// Adds a clip's weight to each slot that it drives, and gives its share of the total so far.
void accumulate(std::span<const float> drives, float weight, Workspace& work) {
  for (size_t i = 0; i < drives.size(); i += 4) {
    const F32x4 own = simd::load(&drives[i]) * weight;
    const F32x4 total = simd::load(&work.totals[i]) + own;
    simd::store(&work.totals[i], total);
    simd::store(&work.shares[i], own / simd::max(total, simd::splat(1e-30F)));
  }
}

}  // namespace

void Layer::advance_action(Action& action, double seconds, Travel& own, EventQueue& queue,
                           bool sends_steps) {
  const bool is_alone = action.clips.size() == 1;
  const ActionClip* heaviest = is_alone ? action.clips.data() : &action.heaviest();
  const double share = action.share / std::max(1.0, action.total_weight());
  const uint32_t wanted = queue.wanted;
  double stepping = 0;
  for (ActionClip& clip : action.clips) {
    const double own_seconds =
        clip.cycle ? clock_.seconds_for(*clip.cycle) : seconds * action.speed * action.rate;
    // A blend speaks through its heaviest clip alone.
    const bool is_heard = action.state == Action::State::kWaiting
                              ? action.share > 0 && &clip == heaviest
                              : (action.blend ? &clip == heaviest : clip.weight > 0);
    const bool has_steps = sends_steps && &clip == heaviest && !clip.cycle;
    if (!is_heard) queue.wanted = bit_of(EventKind::kReturned);
    const Stride step = clip.playhead.advance(
        own_seconds, queue,
        bit_of(EventKind::kMarker) | (has_steps ? bit_of(EventKind::kFootstep) : 0));
    queue.wanted = wanted;
    if (clip.cycle) stepping += clip.weight;
    if (&clip == heaviest)
      action.progress += std::abs(own_seconds) / std::max(clip.playhead.duration(), 1e-9);
    if (!clip.playhead.is_in_place()) continue;
    const BoundClip& bound = clip.playhead.clip();
    own.carrier = bound.carrier.node();
    const double part =
        share * clip.weight * weight_of(bound.reference.slot(Channel::kTranslation, own.carrier));
    own.stride = own.stride + (step + clip.treadmill * own_seconds) * part;
  }
  if (sends_steps && stepping > kLeastSteppingWeight) {
    clock_.send_footsteps(heaviest->playhead.clip().id, queue);
  }
}

void Layer::advance(double seconds, Travel& travel, EventQueue& queue, bool has_the_feet) {
  if (actions_.empty()) return;
  if (paused) seconds = 0;
  queue.layer = id;
  const Action* shown = actions_.data();
  for (Action& action : actions_) {
    action.share = std::clamp(action.share + action.share_per_second * std::abs(seconds), 0.0, 1.0);
    if (action.blend && action.blend->seconds_left > 0) action.ease(std::abs(seconds));
    if (action.share >= shown->share) shown = &action;
  }
  if (is_in_step_) clock_.advance(seconds, actions_);
  Travel own;
  for (Action& action : actions_) {
    advance_action(action, seconds, own, queue, has_the_feet && &action == shown);
  }
  // A clip hides the root motion below it only if it places the node that made it.
  if (travel.carrier != kNoJoint) {
    const LocalPose& layout = shown->clips[0].playhead.clip().reference;
    travel.stride =
        travel.stride * (1 - hold_on(layout.slot(Channel::kTranslation, travel.carrier)));
  }
  travel = {travel.stride + own.stride, own.carrier == kNoJoint ? travel.carrier : own.carrier};

  const Action& last = actions_.back();
  if (last.return_fade && last.state == Action::State::kPlaying) hand_back(queue);
  if (actions_.size() > 1 || last.state == Action::State::kStopped) drop_faded();
}

void Layer::apply(LocalPose& pose, Workspace& work, double ahead) const {
  if (weight == 0 || actions_.empty()) return;
  const Action& first = actions_[0];
  if (!additive && mask.empty() && actions_.size() == 1 && first.clips.size() == 1 &&
      first.share * first.clips[0].weight * weight == 1 &&
      first.clips[0].playhead.clip().is_whole) {
    first.clips[0].playhead.sample(pose, ahead * first.speed);
    add_slots(first.clips[0].playhead.clip().keys.drives(), work.driven);
    return;
  }
  bool is_first = true;
  for (const Action& action : actions_) {
    for (const ActionClip& clip : action.clips) {
      const auto own = static_cast<float>(action.share * clip.weight);
      if (own == 0) continue;
      const BoundClip& bound = clip.playhead.clip();
      const std::span<const float> drives = bound.keys.drives();
      const std::span<float> shares = std::span(work.shares).first(drives.size());
      LocalPose& sample = is_first && !additive ? work.mix : work.sample;
      std::ranges::copy(pose.slots(), sample.slots().begin());
      clip.playhead.sample(sample, ahead * action.speed * action.rate);
      if (additive) {
        scale_slots(drives, std::min(own, 1.0F) * weight, mask, shares);
        add_difference(pose, sample, bound.reference, shares);
        add_slots(shares, work.driven);
        continue;
      }
      if (is_first) std::ranges::fill(work.totals, 0);
      accumulate(drives, own, work);
      if (!is_first) blend(work.mix, sample, shares);
      is_first = false;
    }
  }
  if (is_first) return;
  scale_slots(work.totals, weight, mask, work.shares);
  blend(pose, work.mix, work.shares);
  add_slots(work.shares, work.driven);
}

}  // namespace marrow
