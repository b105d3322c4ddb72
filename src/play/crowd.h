#pragma once

#include "play/animator.h"

namespace marrow {

/// Placed copies of the character that an animator poses, which must outlive this. A crowd's member
/// is one of its layers; a single character is all of them.
class Crowd {
 public:
  /// A bone is a node and a bind inverse.
  Crowd(Animator& animator, std::vector<uint32_t> bone_nodes, std::span<const Affine> bind_inverses,
        size_t capacity);

  [[nodiscard]] std::span<Eigen::Matrix4d> placements() { return placements_; }
  /// members x bones: skinning matrices, with the placement in them.
  [[nodiscard]] std::span<const simd::Matrix> matrices() const { return matrices_; }

  /// Advances and poses the first members, each by its own layer.
  void update(size_t members, double seconds);
  /// Moves a member's placement by root motion, which is seen from where it stands.
  void move(size_t member, const Stride& stride);
  /// Gives a member the animator's present pose, and returns its nodes' world matrices.
  std::span<const simd::Matrix> take_pose(size_t member);

 private:
  Animator* animator_;
  std::vector<uint32_t> bone_nodes_;
  std::vector<simd::Matrix> bind_inverses_;
  std::vector<Eigen::Matrix4d> placements_;
  std::vector<simd::Matrix> matrices_;
};

}  // namespace marrow
