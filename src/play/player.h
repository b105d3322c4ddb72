#pragma once

#include "play/layer.h"

namespace marrow {

/// Plays a stack of layers on one hierarchy, which must outlive it.
class Player {
 public:
  explicit Player(const Hierarchy& nodes);

  /// Advances the layers, the lowest first, and returns their root motion.
  Stride update(std::span<Layer> layers, double seconds);

  [[nodiscard]] const LocalPose& pose() const { return pose_; }
  /// A flag for each slot of the pose that a clip drives, or has just let go of. The others are the
  /// caller's own to move.
  [[nodiscard]] std::span<const uint8_t> changed() const { return changed_; }

 private:
  Workspace work_;
  LocalPose pose_;
  std::vector<uint8_t> driven_;
  std::vector<uint8_t> changed_;
};

}  // namespace marrow
