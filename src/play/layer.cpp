#include "play/layer.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

// Starting a fade on every frame would otherwise pile clips up without end.
constexpr size_t kMaxEntries = 8;

}  // namespace

void Layer::play(Playhead playhead, double fade_seconds) {
  if (entries_.size() == kMaxEntries) {
    const auto faintest = std::ranges::min_element(entries_, {}, &Entry::share);
    const double share = faintest->share;
    entries_.erase(faintest);
    entries_.back().share += share;
  }
  stop(fade_seconds);
  const bool fades = fade_seconds > 0;
  entries_.push_back({std::move(playhead), fades ? 0.0 : 1.0, fades ? 1 / fade_seconds : 0, false});
}

void Layer::stop(double fade_seconds) {
  if (fade_seconds <= 0) entries_.clear();
  for (Entry& entry : entries_) {
    entry.share_per_second = -entry.share / fade_seconds;
    entry.stopped = true;
  }
}

void Layer::remove(const BoundClip& clip) {
  std::erase_if(entries_, [&](const Entry& entry) { return &entry.playhead.clip() == &clip; });
}

Playhead* Layer::current() {
  return entries_.empty() || entries_.back().stopped ? nullptr : &entries_.back().playhead;
}

void Layer::advance(double seconds, Stride& stride, Workspace& work) {
  Stride own;
  double cover = 0;
  for (Entry& entry : entries_) {
    entry.share = std::clamp(entry.share + entry.share_per_second * std::abs(seconds), 0.0, 1.0);
    const Stride step = entry.playhead.advance(seconds, *work.rest, work.sample);
    if (step.carrier != kNoJoint) {
      const double share = entry.share * weight_of(step.carrier);
      own = {own.travel + step.travel * share, own.turn + step.turn * share, step.carrier};
    }
    // A clip hides the root motion below it only if it places the node that made it.
    if (stride.carrier == kNoJoint || additive) continue;
    const size_t slot = work.rest->slot(Channel::kTranslation, stride.carrier);
    if (std::ranges::count(entry.playhead.clip().keys.driven_slots(), slot) > 0) {
      cover += entry.share * weight_of(stride.carrier);
    }
  }
  stride = {stride.travel * (1 - cover) + own.travel, stride.turn * (1 - cover) + own.turn,
            own.carrier == kNoJoint ? stride.carrier : own.carrier};
  std::erase_if(entries_, [](const Entry& entry) { return entry.stopped && entry.share < 1e-9; });
}

void Layer::apply(LocalPose& pose, Workspace& work) const {
  if (weight == 0) return;
  if (!additive && mask.empty() && entries_.size() == 1 && entries_[0].share * weight == 1) {
    entries_[0].playhead.sample(pose);
    return;
  }
  double total = 0;
  for (const Entry& entry : entries_) {
    if (entry.share == 0) continue;
    const LocalPose& reference = entry.playhead.clip().reference;
    LocalPose& sample = total == 0 ? work.mix : work.sample;
    sample = additive ? reference : pose;
    entry.playhead.sample(sample);
    if (additive) {
      add_difference(pose, sample, reference, entry.share * weight, mask);
      continue;
    }
    if (total > 0) blend(work.mix, sample, entry.share / (total + entry.share), {});
    total += entry.share;
  }
  if (total > 0) blend(pose, work.mix, std::min(total, 1.0) * weight, mask);
}

void Layer::mark_driven(std::span<uint8_t> flags) const {
  const size_t row_length = flags.size() / kChannels;
  for (const Entry& entry : entries_) {
    for (const uint32_t slot : entry.playhead.clip().keys.driven_slots()) {
      if (weight_of(slot % row_length) > 0) flags[slot] = 1;
    }
  }
}

}  // namespace marrow
