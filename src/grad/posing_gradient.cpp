#include "grad/posing_gradient.h"

#include "cozyclay/posing_offsets.h"

namespace marrow::grad {
namespace {

Mat3 cross_matrix(const Vec3& v) {
  return Mat3{{0, -v.z(), v.y()}, {v.z(), 0, -v.x()}, {-v.y(), v.x(), 0}};
}

/// The derivative of `q = Quat(matrix).normalized()`, given the gradient of q's rotation matrix.
/// Before it is normalised, q is affine in the matrix, in a way that depends on which of its parts
/// is taken as the pivot. That matters under a parent of uneven scale, where the matrix is sheared.
Mat3 quaternion_input_gradient(const Mat3& matrix, const Quat& q, const Mat3& rotation_gradient) {
  const Vec3 torque = 2 * torque_on(q.toRotationMatrix(), rotation_gradient);
  const double w = -torque.dot(q.vec());
  const Vec3 xyz = q.w() * torque + torque.cross(q.vec());
  const double trace = matrix.trace();
  if (trace > 0) return (w * Mat3::Identity() + cross_matrix(xyz)) * (q.w() / (1 + trace));
  Eigen::Index pivot = 0;
  const double largest = matrix.diagonal().maxCoeff(&pivot);
  Mat3 gradient = cross_matrix(w * Vec3::Unit(pivot)) - xyz[pivot] * Mat3::Identity();
  gradient.row(pivot) += xyz.transpose();
  gradient.col(pivot) += xyz;
  return gradient * (q.vec()[pivot] / (1 + 2 * largest - trace));
}

/// The derivative of the rotation that `decompose` finds in a linear part.
Mat3 decomposed_gradient(const Mat3& linear, const Quat& rotation, const Mat3& rotation_gradient) {
  Vec3 scale = linear.colwise().norm();
  if (scale.prod() == 0) return Mat3::Zero();
  if (linear.determinant() < 0) scale.x() = -scale.x();
  const Vec3 inverse_scale = scale.cwiseInverse();
  const Mat3 axes = linear * inverse_scale.asDiagonal();
  Mat3 gradient = quaternion_input_gradient(axes, rotation, rotation_gradient);
  for (Eigen::Index c = 0; c < 3; ++c) {
    gradient.col(c) -= axes.col(c) * axes.col(c).dot(gradient.col(c));
  }
  return gradient * inverse_scale.asDiagonal();
}

}  // namespace

PosingGradient::PosingGradient(const CozyClayPosing& posing) {
  for (size_t j = 0; j < kJointCount; ++j) {
    const PosedJoint& joint = posing.joints[j];
    frames_[j].bone =
        compose({.rotation = joint.bind_rotation, .scale = joint.bind_scale}).linear();
    const Mat3 parent = joint.chain_parent == kNoJoint
                            ? Mat3(joint.parent_bind_world.linear())
                            : frames_[joint.chain_parent].bone * joint.chain_relative.linear();
    frames_[j].inverse_parent_bone = parent.inverse();
  }
  set_bone_scale(posing, {});
}

void PosingGradient::set_bone_scale(const CozyClayPosing& posing,
                                    std::span<const float> bone_scale) {
  offsets_ = bone_offsets(posing, bone_scale);
}

// Posing aims each bone at a world matrix, and its move is that aim seen from its parent's aim.
void PosingGradient::backward(const CozyClayPosing& posing, const JointChain& chain,
                              std::span<const BoneMove> moves,
                              std::span<const AffineGradient> move_gradients,
                              JointLoads& loads) const {
  std::array<AffineGradient, kJointCount> aims;
  aims.fill(AffineGradient::Zero());
  size_t move = moves.size() - posing.leaf_count;
  for (size_t j = kJointCount; j-- > 0;) {
    const PosedJoint& joint = posing.joints[j];
    if (joint.bone == kNoJoint) continue;
    --move;
    const int32_t above = joint.chain_parent;
    const Mat3 turn = chain.global_rotation(j);
    const Mat3 aim = turn * frames_[j].bone;
    Mat3 to_parent = frames_[j].inverse_parent_bone;
    if (above != kNoJoint) to_parent *= chain.global_rotation(above).transpose();
    Affine local;
    local.linear() = to_parent * aim;
    local.translation() = moves[move].translation;

    AffineGradient of_local = move_gradients[move];
    of_local.leftCols<3>() =
        decomposed_gradient(local.linear(), moves[move].rotation, of_local.leftCols<3>());
    const AffineGradient of_aim = to_parent.transpose().lazyProduct(of_local);
    AffineGradient of_parent = -left_factor_gradient(of_aim, local);
    aims[j] += of_aim;

    const Vec3 pull = aims[j].col(3);
    loads[j].torque += torque_on(aim, aims[j].leftCols<3>());
    if (joint.rotation_only) {
      of_parent.leftCols<3>() += pull * local.translation().transpose();
      of_parent.col(3) += pull;
    } else {
      loads[j].force += posing.scale * pull;
      loads[j].torque += (turn * offsets_[j]).cross(pull);
    }
    if (above != kNoJoint) aims[above] += left_factor_gradient(of_parent, joint.chain_relative);
  }
}

}  // namespace marrow::grad
