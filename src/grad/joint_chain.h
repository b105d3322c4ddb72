#pragma once

#include <array>
#include <span>

#include "cozyclay/posing.h"

namespace marrow::grad {

using cskel27::kJointCount;

/// One frame's unknowns, or their gradient.
template <class Scalar>
struct Pose {
  static constexpr size_t kRotationValues = kJointCount * 6;

  Scalar* root;       // xyz
  Scalar* rotations;  // for each joint, the first two columns of its local matrix
};

/// The gradient for moving and for turning one joint alone, about the world's axes.
struct JointLoad {
  Vec3 force = Vec3::Zero();
  Vec3 torque = Vec3::Zero();
};
using JointLoads = std::array<JointLoad, kJointCount>;

/// cskel27's forward kinematics from 6D rotations, and its derivative.
class JointChain {
 public:
  /// `bone_scale` has 27 factors or none.
  void set_skeleton(const CozyClayPosing& posing, std::span<const double> bone_scale);

  /// Fails, naming `frame`, on a root that is not finite or six numbers that give no rotation.
  void forward(Pose<const double> pose, size_t frame);

  /// For the last `forward`. Uses `loads` up.
  void backward(JointLoads& loads, Pose<double> gradient) const;

  /// Rotations are row-major.
  [[nodiscard]] std::span<const double> local_rotations() const { return locals_; }
  [[nodiscard]] std::span<const double> global_rotations() const { return globals_; }
  [[nodiscard]] std::span<const double> positions() const { return positions_; }
  [[nodiscard]] Mat3 global_rotation(size_t joint) const { return load_mat3(&globals_[joint * 9]); }
  [[nodiscard]] Vec3 position(size_t joint) const { return load_vec3(&positions_[joint * 3]); }

 private:
  /// What Gram-Schmidt took out of a joint's two columns.
  struct Removed {
    double inverse_first_length;
    double inverse_second_length;  // of its part across the first
    double overlap;                // the second's part along the first
  };

  std::array<int32_t, kJointCount> parents_{};
  std::array<Vec3, kJointCount> offsets_;
  std::array<Removed, kJointCount> removed_{};
  std::array<double, Take::kRotationsPerFrame> locals_{};
  std::array<double, Take::kRotationsPerFrame> globals_{};
  std::array<double, Take::kPositionsPerFrame> positions_{};
};

}  // namespace marrow::grad
