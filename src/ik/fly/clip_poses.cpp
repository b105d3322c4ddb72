#include "ik/fly/clip_poses.h"

#include <array>
#include <utility>

#include "base/rotation.h"

namespace marrow::fly {
namespace {

/// Of the angles about a joint's three coordinate axes that give `rotation`, the nearest to `last`.
Vec3 nearest_angles(const ik::PlanJoint& joint, const Quat& rotation, const Vec3& last) {
  constexpr double kPi = std::numbers::pi;
  std::array<int, 3> axes{};
  for (size_t i = 0; i < axes.size(); ++i) joint.dofs[i].axis.maxCoeff(&axes[i]);
  const Vec3 one = rotation.toRotationMatrix().canonicalEulerAngles(axes[0], axes[1], axes[2]);
  const auto step_to = [&](const Vec3& angles) -> Vec3 {
    return (angles - last).unaryExpr([](double gap) { return std::remainder(gap, 2 * kPi); });
  };
  const Vec3 a = step_to(one);
  const Vec3 b = step_to({one[0] + kPi, kPi - one[1], one[2] + kPi});
  return last + (a.squaredNorm() <= b.squaredNorm() ? a : b);
}

}  // namespace

ik::Poses poses_of_clip(const ik::BodyPlan& plan, const Clip& clip) {
  const size_t joints = clip.skeleton.size();
  std::vector<size_t> first_dofs{0};
  for (const ik::PlanJoint& joint : plan.joints) {
    first_dofs.push_back(first_dofs.back() + joint.dofs.size());
  }
  std::vector<double> angles = ik::neutral_pose(plan).angles;
  ik::Poses poses{clip.frame_count};
  WorldPose world(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    world.move_to(f);
    for (size_t j = 1; j < joints; ++j) {
      const ik::PlanJoint& joint = plan.joints[j];
      // The plan's further joints are slides, each of which carries one of the clip's.
      const bool is_carried = std::cmp_greater_equal(joint.parent, joints);
      const int32_t above = is_carried ? plan.joints[joint.parent].parent : joint.parent;
      const Quat inverse = world.rotations()[above].conjugate();
      if (is_carried) {
        const Vec3 reach = rotate(inverse, world.positions()[j] - world.positions()[above]);
        store_vec3(reach - joint.offset, &angles[first_dofs[joint.parent]]);
      }
      if (joint.dofs.size() != 3) continue;
      double* own = &angles[first_dofs[j]];
      const Quat local = multiply(inverse, world.rotations()[j]);
      store_vec3(nearest_angles(joint, local, load_vec3(own)), own);
    }
    poses.angles.insert(poses.angles.end(), angles.begin(), angles.end());
    poses.root_positions.push_back(world.positions()[0]);
    poses.root_rotations.push_back(world.rotations()[0]);
  }
  return poses;
}

}  // namespace marrow::fly
