#pragma once

#include <array>
#include <span>

#include "cozyclay/posing.h"
#include "grad/adjoint.h"
#include "grad/joint_chain.h"

namespace marrow::grad {

/// The derivative of pose_bones.
class PosingGradient {
 public:
  explicit PosingGradient(const CozyClayPosing& posing);

  void set_bone_scale(const CozyClayPosing& posing, std::span<const float> bone_scale);

  /// Adds to `loads`, given the `moves` that `chain` led to and the gradient of each one's rotation
  /// matrix and translation.
  void backward(const CozyClayPosing& posing, const JointChain& chain,
                std::span<const BoneMove> moves, std::span<const AffineGradient> move_gradients,
                JointLoads& loads) const;

 private:
  /// Linear parts, in the frames of the joints that turn them.
  struct Frames {
    Mat3 bone;
    Mat3 inverse_parent_bone;
  };

  std::array<Frames, kJointCount> frames_;
  std::array<Vec3, kJointCount> offsets_;
};

}  // namespace marrow::grad
