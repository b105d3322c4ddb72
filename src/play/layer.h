#pragma once

#include <vector>

#include "play/playhead.h"

namespace marrow {

/// The poses that layers work in, so that playing allocates nothing.
struct Workspace {
  explicit Workspace(const Hierarchy& nodes) : rest(&nodes.rest), sample(*rest), mix(*rest) {}

  const LocalPose* rest;
  LocalPose sample;
  LocalPose mix;
};

/// One clip, with those that it is fading in over.
class Layer {
 public:
  /// Whatever is playing fades out as the new clip fades in, linearly.
  void play(Playhead playhead, double fade_seconds);
  void stop(double fade_seconds);
  /// Stops every playhead of `clip` at once.
  void remove(const BoundClip& clip);

  /// The clip that was started last, unless it was stopped.
  [[nodiscard]] Playhead* current();

  /// Blends this layer's root motion over `stride`, which holds that of the layers below.
  void advance(double seconds, Stride& stride, Workspace& work);
  /// Blends this layer over `pose`. Channels that no clip drives keep their values.
  void apply(LocalPose& pose, Workspace& work) const;
  /// Sets the flag of each slot that apply may change.
  void mark_driven(std::span<uint8_t> flags) const;

  float weight = 1;
  bool additive = false;
  std::vector<float> mask;  // a weight for each node, or empty

 private:
  struct Entry {
    Playhead playhead;
    double share;
    double share_per_second;
    bool stopped;
  };

  [[nodiscard]] float weight_of(size_t node) const {
    if (mask.empty()) return weight;
    return node < mask.size() ? weight * mask[node] : 0;  // a mask leaves morphs alone
  }

  std::vector<Entry> entries_;  // oldest first
};

}  // namespace marrow
