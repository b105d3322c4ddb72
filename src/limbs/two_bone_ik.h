#pragma once

#include <algorithm>

#include "base/geometry.h"

namespace marrow {

/// One leg in one frame, in world metres.
struct LegPose {
  Vec3 hip;
  Vec3 knee;
  Vec3 ankle;
  Vec3 toe;
  Quat thigh;  // world rotations from a rest pose whose knees face +Z
  Quat shin;
  double ankle_rise = 0;  // of each joint above the sole of a flat foot
  double toe_rise = 0;

  [[nodiscard]] double sole_height() const {
    return std::min(ankle.y() - ankle_rise, toe.y() - toe_rise);
  }
};

/// Two-bone IK: brings the ankle to `target`, or as near as the leg reaches. The knee keeps its
/// direction and the foot its world rotation. False, with nothing changed, for a degenerate leg.
/// It stays `margin` short of straight and of folded, where the knee's direction would be lost.
bool reach(LegPose& leg, const Vec3& target, double margin = 1e-3);

}  // namespace marrow
