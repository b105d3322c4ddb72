#pragma once

#include <span>
#include <vector>

#include "grad/bone_tree.h"
#include "grad/differentiable_skin.h"
#include "grad/joint_chain.h"
#include "grad/posing_gradient.h"

namespace marrow::grad {

/// What holds for every frame of a batch. None of it is differentiated.
struct Conditions {
  std::span<const double> bone_scale;  // 27 factors, or empty
  double person_scale = 1;
  Projection camera{Affine::Identity(), 1, 1, 0, 0};
};

struct Frame {
  Pose<const double> pose;
  Vec3 anchor = Vec3::Zero();  // the point that lands on the character's origin
  size_t index = 0;            // for messages
};

/// One frame's results, or their gradients. An empty one is left out.
struct Quantities {
  std::span<double> joints;            // 27 x 3
  std::span<double> global_rotations;  // 27 row-major 3x3
  std::span<double> joint_pixels;      // 27 x (u, v, depth)
  std::span<float> bones;              // column-major 4x4 world matrices
  std::span<float> vertices;
  std::span<float> vertex_pixels;

  [[nodiscard]] bool needs_skin() const { return !vertices.empty() || !vertex_pixels.empty(); }
  [[nodiscard]] bool needs_bones() const { return needs_skin() || !bones.empty(); }
};

/// From a pose to joints, bones, vertices and pixels as Rig has them, and from their gradients back
/// to the pose's. Neither direction allocates.
class DifferentiableRig {
 public:
  /// `character` has passed check_character.
  explicit DifferentiableRig(const Character& character);

  [[nodiscard]] size_t bone_count() const { return tree_.mounts().size(); }
  [[nodiscard]] size_t vertex_count() const { return skin_.vertex_count(); }
  [[nodiscard]] const CozyClayPosing& posing() const { return posing_; }

  void set_conditions(const Conditions& conditions);

  void forward(const Frame& frame, const Quantities& out);

  /// The vector-Jacobian product. It needs no `forward` before it, and only reads `gradients`.
  /// `out` may be the frame's own pose. Fails when the result is not finite.
  void backward(const Frame& frame, const Quantities& gradients, Pose<double> out);

 private:
  std::span<const BoneMove> move_bones(const Vec3& anchor);
  void load_from_joints(const Quantities& gradients, JointLoads& loads) const;
  void load_from_bones(const Vec3& anchor, const Quantities& gradients, JointLoads& loads);

  CozyClayPosing posing_;
  JointChain chain_;
  PosingGradient posing_gradient_;
  BoneTree tree_;
  DifferentiableSkin skin_;
  double root_scale_;
  double character_scale_ = 1;
  Projection camera_;
  std::vector<float> bone_scale_;
  BoneMoves moves_;
  std::vector<AffineGradient> node_gradients_;
};

}  // namespace marrow::grad
