#include "play/player.h"

#include <algorithm>

namespace marrow {

Player::Player(const Hierarchy& nodes)
    : work_(nodes), pose_(nodes.rest), driven_(pose_.slots().size()), changed_(driven_) {}

Stride Player::update(std::span<Layer> layers, double seconds) {
  changed_ = driven_;
  std::ranges::fill(driven_, 0);
  pose_ = *work_.rest;
  Stride stride;
  for (Layer& layer : layers) {
    layer.advance(seconds, stride, work_);
    layer.apply(pose_, work_);
    layer.mark_driven(driven_);
  }
  for (size_t slot = 0; slot < driven_.size(); ++slot) changed_[slot] |= driven_[slot];
  return stride;
}

}  // namespace marrow
