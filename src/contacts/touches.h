#pragma once

#include <span>
#include <vector>

#include "cleanup/stance.h"
#include "contacts/parts.h"

namespace marrow {

/// How one of the performer's parts meets the ground in one frame. Weights are from 0 to 1.
struct Touch {
  float rests = 0;   // it is at `height`
  float height = 0;  // zero on the floor
  float holds = 0;   // it also stays put
};

struct Touches {
  struct Frame {
    std::array<Touch, kBodyParts> parts;
    /// Zero, unless the performer is well below it.
    float floor = 0;
    /// For each foot: 0 while it turns about its heel, and 1 about its ball.
    Pair<float> on_ball;
  };
  std::vector<Frame> frames;
  /// How fast the ground runs under a clip that is on the spot.
  Vec3 ground_velocity;

  [[nodiscard]] Stance stance() const;
};

/// With `feet_only`, no other part touches.
Touches find_touches(std::span<const Markers> performer, double fps, bool feet_only);

}  // namespace marrow
