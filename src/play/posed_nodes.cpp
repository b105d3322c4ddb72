#include "play/posed_nodes.h"

#include "base/rotation.h"
#include "limbs/two_bone_ik.h"

namespace marrow {
namespace {

// A limb straighter than this is bent about its hinge, since its own bend says nothing.
constexpr double kLeastBendDegrees = 4;
// In lengths of the limb.
constexpr double kNoMove = 1e-5;

}  // namespace

PosedNodes::PosedNodes(Animator& animator, Affine placement, int32_t anchor)
    : animator_(&animator),
      parents_(animator.armature().nodes.parents),
      placement_(std::move(placement)),
      anchor_(anchor) {}

Affine PosedNodes::matrix(int32_t node) const {
  if (node == anchor_ || node == kNoJoint) return placement_;
  return multiply(matrix(parents_[node]), compose(animator_->pose().trs(node)));
}

Vec3 PosedNodes::origin(int32_t node) const { return matrix(node).translation(); }

Vec3 PosedNodes::point(const OnNode& on) const { return matrix(on.node) * on.local; }

Vec3 PosedNodes::vector(const OnNode& on) const { return matrix(on.node).linear() * on.local; }

Vec3 PosedNodes::direction(const OnNode& on) const { return unit(vector(on)); }

bool PosedNodes::carries(int32_t ancestor, int32_t node) const {
  return is_ancestor(parents_, ancestor, node);
}

void PosedNodes::turn(int32_t node, const Quat& rotation) {
  const Affine above = matrix(parents_[node]);
  const double mirror = above.linear().determinant() < 0 ? -1 : 1;
  Quat local = rotation;
  local.vec() = unit(inverse(above).linear() * rotation.vec()) * (rotation.vec().norm() * mirror);
  if (!local.coeffs().allFinite()) return;
  const size_t slot = animator_->pose().slot(Channel::kRotation, node);
  simd::F32x4& value = animator_->pose().slots()[slot];
  value = to_simd(multiply(local, to_quat(value)).normalized());
  animator_->driven()[slot] = 1;
}

void PosedNodes::move(int32_t node, const Vec3& by) {
  const Vec3 local = inverse(matrix(parents_[node])).linear() * by;
  if (!local.allFinite()) return;
  const size_t slot = animator_->pose().slot(Channel::kTranslation, node);
  animator_->pose().slots()[slot] += to_simd(local);
  animator_->driven()[slot] = 1;
}

Quat PosedNodes::bend(const LimbNodes& limb, const Vec3& target) {
  if (!limb.is_whole()) return Quat::Identity();
  const auto [upper, lower, end] = limb.joints;
  const Vec3 root = origin(upper);
  const Vec3 first = origin(lower) - root;
  const Vec3 whole = origin(end) - root;
  const Vec3 second = whole - first;
  const double length = first.norm() + second.norm();
  if (!((target - root - whole).norm() > kNoMove * length)) return Quat::Identity();

  const Vec3 hinge = direction(limb.hinge);
  const Vec3 bent = cross(unit(first), unit(second));
  const double least = kLeastBendDegrees * kRadiansPerDegree;
  const bool is_straight = bent.dot(hinge) < least && bent.norm() < 3 * least;
  const Quat flex = rotation_about(
      hinge, is_straight ? kLeastBendDegrees - bent.dot(hinge) / kRadiansPerDegree : 0);
  // Swung onto the target first, the joint keeps its side however far that is.
  const Vec3 flexed = first + rotate(flex, second);
  const Quat swing = rotation_between(flexed, target - root);
  LegPose solved{
      Vec3::Zero(), rotate(swing, first) / length, rotate(swing, flexed) / length, Vec3::Zero(),
      swing,        multiply(swing, flex)};
  if (!reach(solved, (target - root) / length)) return Quat::Identity();
  turn(upper, solved.thigh);
  turn(lower, multiply(solved.shin, solved.thigh.conjugate()));
  if (carries(lower, end)) return solved.shin;
  // A rig made for IK has its feet beside its legs.
  move(end, root + solved.ankle * length - origin(end));
  return Quat::Identity();
}

void PosedNodes::reach_towards(const LimbNodes& limb, const Vec3& target, double weight) {
  if (!limb.is_whole()) return;
  const Vec3 root = origin(limb.joints[0]);
  const Vec3 middle = origin(limb.joints[1]);
  const Vec3 end = origin(limb.joints[2]);
  // Or a slight weight would already stretch it for something far off.
  const double length = (middle - root).norm() + (end - middle).norm();
  const Vec3 goal = root + (target - root) / std::max(1.0, (target - root).norm() / length);
  bend(limb, end + (goal - end) * weight);
}

}  // namespace marrow
