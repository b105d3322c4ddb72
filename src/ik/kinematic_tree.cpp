#include "ik/kinematic_tree.h"

#include <numeric>

#include "base/error.h"
#include "base/limits.h"
#include "ik/sine_cosine.h"

namespace marrow::ik {
namespace {

Mat3 frame_along(const Vec3& axis) {
  const Vec3 x = axis.unitOrthogonal();
  Mat3 frame;
  frame << x, axis.cross(x), axis;
  return frame;
}

}  // namespace

Pose neutral_pose(const BodyPlan& plan) {
  Pose pose;
  for (const PlanJoint& joint : plan.joints) {
    for (const Dof& dof : joint.dofs) pose.angles.push_back(dof.neutral);
  }
  return pose;
}

void Poses::read(size_t frame, Pose& pose) const {
  const size_t dofs = angles.size() / frame_count;
  const std::span<const double> row = std::span(angles).subspan(frame * dofs, dofs);
  pose.angles.assign(row.begin(), row.end());
  pose.root_position = root_positions.empty() ? Vec3::Zero() : root_positions[frame];
  pose.root_rotation = root_rotations.empty() ? Quat::Identity() : root_rotations[frame];
  pose.root_rotation.coeffs() /= pose.root_rotation.norm();
}

std::vector<Vec3> plan_positions(const BodyPlan& plan, const Poses& poses) {
  check_limit(static_cast<double>(poses.frame_count) * static_cast<double>(plan.joints.size()),
              limits::kJointSamples, "frames times joints");
  KinematicTree tree(plan);
  std::vector<Vec3> positions;
  positions.reserve(poses.frame_count * plan.joints.size());
  Pose pose;
  for (size_t f = 0; f < poses.frame_count; ++f) {
    poses.read(f, pose);
    tree.move_to(pose);
    for (const Vec3& point : tree.points()) positions.emplace_back(point + pose.root_position);
  }
  return positions;
}

KinematicTree::KinematicTree(const BodyPlan& plan)
    : order_(parents_first(plan)), keypoints_(plan.joints.size()), points_(plan.joints.size()) {
  for (const PlanJoint& joint : plan.joints) {
    first_dofs_.push_back(static_cast<int32_t>(axis_frames_.size()));
    for (const Dof& dof : joint.dofs) axis_frames_.push_back(frame_along(dof.axis));
  }
  const size_t dofs = axis_frames_.size();

  // Links go in order of depth: neighbours then lie on different limbs, and the processor overlaps
  // their work.
  std::vector<int32_t> depths(dofs);
  std::vector<int32_t> end_depths(plan.joints.size());
  for (const int32_t j : order_) {
    const PlanJoint& joint = plan.joints[j];
    int32_t depth = joint.parent == kNoJoint ? 0 : end_depths[joint.parent];
    for (size_t i = 0; i < joint.dofs.size(); ++i) depths[first_dofs_[j] + i] = ++depth;
    end_depths[j] = depth;
  }
  std::vector<int32_t> by_depth(dofs);
  std::iota(by_depth.begin(), by_depth.end(), 0);
  std::ranges::stable_sort(by_depth, {}, [&](int32_t dof) { return depths[dof]; });
  dof_links_.resize(dofs);
  for (size_t i = 0; i < dofs; ++i) dof_links_[by_depth[i]] = static_cast<int32_t>(i + 1);

  links_.resize(dofs + 1);
  frames_.resize(dofs + 1);
  turns_.resize(dofs);
  read_offsets(plan);
}

void KinematicTree::read_offsets(const BodyPlan& plan) {
  /// Where a joint's children hang, in the frame of the last link above them.
  struct Mount {
    int32_t link = 0;
    Mat3 turn = Mat3::Identity();
    Vec3 shift = Vec3::Zero();
  };
  std::vector<Mount> mounts(plan.joints.size());
  for (const int32_t j : order_) {
    const PlanJoint& joint = plan.joints[j];
    Mount mount = joint.parent == kNoJoint ? Mount() : mounts[joint.parent];
    mount.shift += mount.turn * joint.offset;
    mount.turn *= joint.rotation.toRotationMatrix();
    keypoints_[j] = {mount.link, mount.shift};
    int32_t index = first_dofs_[j];
    for (const Dof& dof : joint.dofs) {
      const Mat3 turn = mount.turn * axis_frames_[index];
      links_[dof_links_[index]] = {mount.link, index, dof.type == DofType::kHinge,
                                   Frame{turn.col(0), turn.col(1), turn.col(2), mount.shift}};
      mount = {dof_links_[index], axis_frames_[index].transpose()};
      ++index;
    }
    mounts[j] = mount;
  }
}

void KinematicTree::move_to(const Pose& pose) {
  for (size_t i = 0; i < turns_.size(); i += 2) {
    const size_t next = std::min(i + 1, turns_.size() - 1);
    const auto [sine, cosine] = sine_cosine(simd::F64x2{pose.angles[i], pose.angles[next]});
    turns_[i] = simd::F64x2{cosine[0], sine[0]};
    turns_[next] = simd::F64x2{cosine[1], sine[1]};
  }
  const Mat3 root = pose.root_rotation.toRotationMatrix();
  frames_[0] = {root.col(0), root.col(1), root.col(2), Vec3::Zero()};
  for (size_t i = 1; i < links_.size(); ++i) {
    const Link& link = links_[i];
    const Frame& parent = frames_[link.parent];
    const Vec3 x = parent.direction(link.rest.x);
    const Vec3 y = parent.direction(link.rest.y);
    const Vec3 z = parent.direction(link.rest.z);
    const Vec3 origin = parent.point(link.rest.origin);
    if (link.is_hinge) {
      const double sine = turns_[link.dof][1];
      const double cosine = turns_[link.dof][0];
      frames_[i] = {x * cosine + y * sine, y * cosine - x * sine, z, origin};
    } else {
      frames_[i] = {x, y, z, origin + z * pose.angles[link.dof]};
    }
  }
  for (size_t k = 0; k < points_.size(); ++k) {
    points_[k] = frames_[keypoints_[k].link].point(keypoints_[k].offset);
  }
}

}  // namespace marrow::ik
