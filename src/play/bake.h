#pragma once

#include <optional>

#include "play/tracks.h"

namespace marrow {

struct BakedClip {
  Clip clip;
  std::vector<std::vector<double>>
      weights;  // a track for each morph; empty where nothing drives it
};

/// Samples tracks at even steps, from time zero to `duration`, at about `fps`. By default that is
/// the keys' own rate, or 30 where they are too sparse to have one.
///
/// What no track drives stays as in `nodes`. The clip gets `skeleton`, whose rest pose may differ
/// from that, and translation and scale tracks for the joints that leave it.
BakedClip bake_clip(std::span<const KeyTrack> tracks, const Hierarchy& nodes, Skeleton skeleton,
                    double duration, std::optional<double> fps);

}  // namespace marrow
