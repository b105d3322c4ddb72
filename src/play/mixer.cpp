#include "play/mixer.h"

namespace marrow {

Travel Mixer::advance(double seconds, EventQueue& queue, int32_t foot) {
  const Layer* walker = nullptr;
  if (foot != kNoJoint) {
    walker = layers.data();
    for (const Layer& layer : layers) {
      if (layer.hold_on(foot) > 0.5) walker = &layer;
    }
  }
  Travel travel;
  for (Layer& layer : layers) layer.advance(seconds, travel, queue, &layer == walker);
  if (inertia) {
    travel.stride = inertia->advance(seconds, travel.stride);
    if (inertia->finished()) inertia.reset();
  }
  if (seconds != 0) velocity = travel.stride * (1 / seconds);
  return travel;
}

void Mixer::apply(LocalPose& pose, Workspace& work, double ahead) const {
  for (const Layer& layer : layers) layer.apply(pose, work, layer.paused ? 0 : ahead);
  if (inertia) inertia->apply(pose, work.driven, ahead);
}

}  // namespace marrow
