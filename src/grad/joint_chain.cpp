#include "grad/joint_chain.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "model/kinematics.h"

namespace marrow::grad {
namespace {

// A shorter column has no direction to speak of, and its gradient grows without bound.
constexpr double kMinColumnLength = 1e-8;

bool is_sound_length(double length) {
  return length >= kMinColumnLength && length <= limits::kMagnitude;
}

}  // namespace

void JointChain::set_skeleton(const CozyClayPosing& posing, std::span<const double> bone_scale) {
  for (size_t j = 0; j < kJointCount; ++j) {
    const PosedJoint& joint = posing.joints[j];
    parents_[j] = joint.parent;
    offsets_[j] = joint.neutral;
    if (joint.parent != kNoJoint) offsets_[j] -= posing.joints[joint.parent].neutral;
  }
  scale_bones(offsets_, bone_scale);
}

void JointChain::forward(Pose<const double> pose, size_t frame) {
  const std::span root(pose.root, 3);
  if (first_beyond(root, limits::kMagnitude) < root.size()) {
    fail("bad-argument", {"the root position of frame ", frame, " is not finite."});
  }
  for (size_t j = 0; j < kJointCount; ++j) {
    Vec3 x = load_vec3(pose.rotations + j * 6);
    Vec3 y = load_vec3(pose.rotations + j * 6 + 3);
    const double first_length = x.norm();
    x *= 1 / first_length;
    const double overlap = x.dot(y);
    y -= x * overlap;
    const double second_length = y.norm();
    y *= 1 / second_length;
    if (!is_sound_length(first_length) || !is_sound_length(second_length)) {
      fail("bad-argument", {"the 6D rotation of ", cskel27::kNames[j], " in frame ", frame,
                            " is not finite, or its columns are zero or parallel. The identity is "
                            "1, 0, 0, 0, 1, 0."});
    }
    removed_[j] = {1 / first_length, 1 / second_length, overlap};
    auto local = RowMajor3<double>::Map(&locals_[j * 9]);
    local.col(0) = x;
    local.col(1) = y;
    local.col(2) = x.cross(y);
  }
  to_global_rotations(parents_, locals_, globals_);
  place_joints(parents_, offsets_, globals_, root, positions_);
}

// A joint carries everything below it rigidly, so gradients add up as forces and torques do.
void JointChain::backward(JointLoads& loads, Pose<double> gradient) const {
  for (size_t j = kJointCount; j-- > 0;) {
    const auto& [force, torque] = loads[j];
    if (const int32_t parent = parents_[j]; parent != kNoJoint) {
      loads[parent].force += force;
      loads[parent].torque += torque + (position(j) - position(parent)).cross(force);
    }
    // The first column steers the turns about y and z. The second only rolls about x, and so does
    // the first as far as the second leans on it.
    const Vec3 own = RowMajor3<double>::Map(&globals_[j * 9]).transpose() * torque;
    const auto axes = RowMajor3<double>::Map(&locals_[j * 9]);
    const Removed& removed = removed_[j];
    const double roll = own.x() * removed.inverse_second_length;
    store_vec3((axes.col(1) * own.z() - axes.col(2) * (own.y() + roll * removed.overlap)) *
                   removed.inverse_first_length,
               gradient.rotations + j * 6);
    store_vec3(axes.col(2) * roll, gradient.rotations + j * 6 + 3);
  }
  store_vec3(loads[0].force, gradient.root);
}

}  // namespace marrow::grad
