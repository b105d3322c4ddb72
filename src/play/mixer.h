#pragma once

#include "play/inertia.h"
#include "play/layer.h"

namespace marrow {

/// One character's layers.
struct Mixer {
  /// `foot` is the node whose layer sends the footsteps, or kNoJoint.
  Travel advance(double seconds, EventQueue& queue, int32_t foot);
  /// Blends all the layers over `pose`, as they will be in `ahead` seconds.
  void apply(LocalPose& pose, Workspace& work, double ahead = 0) const;

  std::vector<Layer> layers;  // the lowest first
  std::unique_ptr<Inertia> inertia;
  Stride velocity;  // of the last root motion
};

}  // namespace marrow
