#include "grad/differentiable_rig.h"

#include <algorithm>

#include "base/error.h"
#include "base/rotation.h"
#include "cozyclay/posing_members.h"

namespace marrow::grad {

DifferentiableRig::DifferentiableRig(const Character& character)
    : posing_(posing_of(character)),
      posing_gradient_(posing_),
      tree_(character.bones, posing_),
      skin_(character.mesh, character.bind_inverses, tree_),
      root_scale_(character.root_scale),
      node_gradients_(tree_.node_count()) {
  set_conditions({});
}

void DifferentiableRig::set_conditions(const Conditions& conditions) {
  bone_scale_.assign(conditions.bone_scale.begin(), conditions.bone_scale.end());
  check_bone_scale(bone_scale_);
  chain_.set_skeleton(posing_, conditions.bone_scale);
  posing_gradient_.set_bone_scale(posing_, bone_scale_);
  character_scale_ = character_scale(conditions.person_scale);
  camera_ = conditions.camera;
}

std::span<const BoneMove> DifferentiableRig::move_bones(const Vec3& anchor) {
  std::array<float, Take::kRotationsPerFrame> rotations;
  std::array<float, Take::kPositionsPerFrame> joints;
  std::ranges::copy(chain_.local_rotations(), rotations.begin());
  // Anchored while still in double, a take far from the origin loses nothing to the floats.
  for (size_t j = 0; j < kJointCount; ++j) store_vec3(chain_.position(j) - anchor, &joints[j * 3]);
  const auto moves =
      pose_bones(posing_, {rotations.data(), joints.data(), bone_scale_, Vec3::Zero()}, moves_);
  tree_.forward(moves, root_scale_ * character_scale_);
  return moves;
}

void DifferentiableRig::forward(const Frame& frame, const Quantities& out) {
  chain_.forward(frame.pose, frame.index);
  std::copy_n(chain_.positions().begin(), out.joints.size(), out.joints.begin());
  std::copy_n(chain_.global_rotations().begin(), out.global_rotations.size(),
              out.global_rotations.begin());
  for (size_t j = 0; j < out.joint_pixels.size() / 3; ++j) {
    store_vec3(camera_(chain_.position(j)), &out.joint_pixels[j * 3]);
  }
  if (!out.needs_bones()) return;
  move_bones(frame.anchor);
  for (size_t b = 0; b < out.bones.size() / 16; ++b) {
    const auto& [node, relative] = tree_.mounts()[b];
    const simd::Matrix world = to_simd(multiply(tree_.world(node), relative));
    std::memcpy(&out.bones[b * 16], &world, sizeof world);
  }
  if (out.needs_skin()) skin_.forward(tree_, camera_, out.vertices, out.vertex_pixels);
}

void DifferentiableRig::load_from_joints(const Quantities& gradients, JointLoads& loads) const {
  for (size_t j = 0; j < gradients.joints.size() / 3; ++j) {
    loads[j].force += load_vec3(&gradients.joints[j * 3]);
  }
  for (size_t j = 0; j < gradients.global_rotations.size() / 9; ++j) {
    loads[j].torque +=
        torque_on(chain_.global_rotation(j), load_mat3(&gradients.global_rotations[j * 9]));
  }
  for (size_t j = 0; j < gradients.joint_pixels.size() / 3; ++j) {
    loads[j].force +=
        point_gradient(camera_, chain_.position(j), load_vec3(&gradients.joint_pixels[j * 3]));
  }
}

void DifferentiableRig::load_from_bones(const Vec3& anchor, const Quantities& gradients,
                                        JointLoads& loads) {
  const std::span<const BoneMove> moves = move_bones(anchor);
  std::ranges::fill(node_gradients_, AffineGradient::Zero());
  for (size_t b = 0; b < gradients.bones.size() / 16; ++b) {
    const auto& [node, relative] = tree_.mounts()[b];
    const auto world = Eigen::Matrix4f::Map(&gradients.bones[b * 16]);
    node_gradients_[node] += left_factor_gradient(world.topRows<3>().cast<double>(), relative);
  }
  if (gradients.needs_skin()) {
    skin_.backward(tree_, camera_, gradients.vertices, gradients.vertex_pixels, node_gradients_);
  }
  std::array<AffineGradient, std::tuple_size_v<BoneMoves>> move_gradients;
  tree_.backward(node_gradients_, std::span(move_gradients).first(moves.size()));
  posing_gradient_.backward(posing_, chain_, moves, move_gradients, loads);
}

void DifferentiableRig::backward(const Frame& frame, const Quantities& gradients,
                                 Pose<double> out) {
  chain_.forward(frame.pose, frame.index);
  JointLoads loads;
  load_from_joints(gradients, loads);
  if (gradients.needs_bones()) load_from_bones(frame.anchor, gradients, loads);
  chain_.backward(loads, out);
  // Every joint's load has been added to the root's by now.
  if (!loads[0].force.allFinite() || !loads[0].torque.allFinite()) {
    fail("bad-argument", {"the gradients given for frame ", frame.index,
                          " are not finite, or overflow. Give 0 for a point that was not seen."});
  }
}

}  // namespace marrow::grad
