// Starting and ending a layer's actions. What runs on every frame is in layer.cpp.
#include <algorithm>

#include "play/layer.h"

namespace marrow {
namespace {

using State = Action::State;

// Starting a fade on every frame would otherwise pile actions up without end.
constexpr size_t kMaxActions = 8;

/// Gives each looping clip its steps. If none has any, `by_length` gives them all even ones.
bool give_cycles(Action& action, bool by_length) {
  bool has_steps = false;
  for (ActionClip& clip : action.clips) {
    const std::optional<StepCycle>& cycle = clip.playhead.clip().gait().cycle;
    if (cycle && clip.playhead.repeats()) clip.cycle = &*cycle;
    has_steps = has_steps || clip.cycle;
  }
  if (has_steps || !by_length) return has_steps;
  for (ActionClip& clip : action.clips) {
    if (clip.playhead.duration() > 0) clip.cycle = &clip.playhead.clip().even_cycle;
    has_steps = has_steps || clip.cycle;
  }
  return has_steps;
}

/// The heaviest of its clips that are in step.
const ActionClip* leader_of(const Action& action) {
  const ActionClip* leader = nullptr;
  for (const ActionClip& clip : action.clips) {
    if (clip.cycle && (!leader || clip.weight > leader->weight)) leader = &clip;
  }
  return leader;
}

}  // namespace

Workspace::Workspace(const LocalPose& rest)
    : sample(rest), mix(rest), shares(rest.slots().size()), totals(shares), driven(shares) {}

void Layer::make_room() {
  if (actions_.size() < kMaxActions) return;
  const auto faintest = std::ranges::min_element(actions_, {}, [](const Action& action) {
    return action.state == State::kStopped ? action.share : 2;
  });
  const double share = faintest->share;
  actions_.erase(faintest);
  actions_.back().share += share;
}

void Layer::play(Action action, double fade_seconds, Sync sync) {
  make_room();
  const bool fades = fade_seconds > 0;
  for (Action& old : actions_) {
    const bool waits = action.return_fade && old.state != State::kStopped && !old.return_fade;
    old.state = waits ? State::kWaiting : State::kStopped;
    old.share_per_second = fades ? -old.share / fade_seconds : 0;
    if (!fades) old.share = 0;
  }
  action.share = fades ? 0 : 1;
  action.share_per_second = fades ? 1 / fade_seconds : 0;
  actions_.push_back(std::move(action));
  fall_into_step(sync);
  drop_faded();
}

void Layer::fall_into_step(Sync sync) {
  Action& fresh = actions_.back();
  const std::span older = std::span(actions_).first(actions_.size() - 1);
  const auto shown = std::ranges::max_element(older, {}, &Action::share);
  const bool by_length = sync == Sync::kAlways;
  const bool may_join = sync != Sync::kNever && shown != older.end() && shown->share > 0;
  if (!fresh.blend && !may_join) return;
  const bool has_steps = give_cycles(fresh, by_length || fresh.blend);
  if (fresh.blend) fresh.steer(fresh.blend->wanted, 0);
  if (!has_steps) return;

  const bool was_in_step = may_join && leader_of(*shown);
  if (was_in_step) {
    clock_.join(fresh);
  } else {
    for (Action& old : older) {
      for (ActionClip& clip : old.clips) clip.cycle = nullptr;
    }
    const bool joins = may_join && shown->clips.size() == 1 && give_cycles(*shown, by_length);
    clock_.follow(*leader_of(joins ? *shown : fresh), actions_);
  }
  is_in_step_ = true;
}

void Layer::stop(double fade_seconds) {
  if (fade_seconds <= 0) actions_.clear();
  for (Action& action : actions_) {
    action.share_per_second = -action.share / fade_seconds;
    action.state = State::kStopped;
  }
}

void Layer::remove(const BoundClip& clip) {
  const auto is_it = [&](const ActionClip& each) { return &each.playhead.clip() == &clip; };
  const Action* top = current();
  const bool uncovers = top && std::ranges::any_of(top->clips, is_it);
  std::erase_if(actions_,
                [&](const Action& action) { return std::ranges::any_of(action.clips, is_it); });
  for (Action& action : actions_) {
    if (uncovers) action.state = State::kStopped;
  }
}

void Layer::seek(double time) {
  Action* action = current();
  if (!action) return;
  for (ActionClip& clip : action->clips) clip.playhead.seek(time);
  const double duration = action->heaviest().playhead.duration();
  action->progress = duration > 0 ? time / duration : 0;
  if (const ActionClip* leader = leader_of(*action)) clock_.follow(*leader, actions_);
}

Action* Layer::current() {
  const auto playing = std::ranges::find(actions_, State::kPlaying, &Action::state);
  return playing == actions_.end() ? nullptr : &*playing;
}

Action* Layer::find(uint32_t action_id) {
  const auto found = std::ranges::find(actions_, action_id, &Action::id);
  return found == actions_.end() ? nullptr : &*found;
}

void Layer::hand_back(EventQueue& queue) {
  Action& once = actions_.back();
  const double fade = once.return_fade.value_or(0);
  const double left = once.heaviest().playhead.seconds_left(once.speed < 0);
  const double most = left > 0 ? left / (fade * std::abs(once.speed)) : 0;
  if (most >= once.share && left > 0) return;
  const auto waiting = std::ranges::find(actions_, State::kWaiting, &Action::state);
  if (waiting != actions_.end()) {
    waiting->share += once.share - most;
    waiting->share_per_second = 0;
  }
  once.share = most;
  once.share_per_second = 0;
  if (left > 0) return;
  once.state = State::kStopped;
  queue.send(EventKind::kReturned, once.heaviest().playhead.clip().id, once.id);
  if (waiting == actions_.end()) return;
  waiting->state = State::kPlaying;
  // The others go at once, since nothing is left to fade them against.
  for (Action& action : actions_) action.share = action.state == State::kPlaying ? 1 : 0;
}

void Layer::drop_faded() {
  std::erase_if(actions_, [](const Action& action) {
    return action.state == State::kStopped && action.share < 1e-9;
  });
  // A clip that is left alone keeps its own time.
  if (actions_.size() == 1 && !actions_[0].blend) {
    for (ActionClip& clip : actions_[0].clips) clip.cycle = nullptr;
    is_in_step_ = false;
  }
}

double Layer::hold_on(size_t slot) const {
  double hold = 0;
  for (const Action& action : actions_) {
    for (const ActionClip& clip : action.clips) {
      hold += action.share * clip.weight * clip.playhead.clip().keys.drives()[slot];
    }
  }
  return additive ? 0 : std::min(hold, 1.0) * weight_of(slot);
}

}  // namespace marrow
