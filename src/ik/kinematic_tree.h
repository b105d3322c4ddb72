#pragma once

#include <span>
#include <vector>

#include "ik/body_plan.h"

namespace marrow::ik {

/// A body's state. A fixed base keeps whatever root it is given.
struct Pose {
  Vec3 root_position = Vec3::Zero();
  Quat root_rotation = Quat::Identity();
  std::vector<double> angles;  // one for each DOF, slides too
};

/// The cold start: every DOF at neutral, and the root at the origin.
Pose neutral_pose(const BodyPlan& plan);

/// A pose for each frame. Empty root tracks mean the origin and no rotation.
struct Poses {
  size_t frame_count = 0;
  std::vector<double> angles;  // frames x DOFs
  std::vector<Vec3> root_positions;
  std::vector<Quat> root_rotations;

  void read(size_t frame, Pose& pose) const;
};

/// Every keypoint, frames x joints. A NaN angle makes all that lies beyond its joint NaN.
std::vector<Vec3> plan_positions(const BodyPlan& plan, const Poses& poses);

/// A checked plan laid out for forward kinematics, with one link for each DOF. Link 0 is the root's
/// own frame. A link follows its parent, and its DOF acts on its z axis.
class KinematicTree {
 public:
  struct Frame {
    Vec3 x, y, z, origin;

    [[nodiscard]] Vec3 direction(const Vec3& v) const { return x * v.x() + y * v.y() + z * v.z(); }
    [[nodiscard]] Vec3 point(const Vec3& v) const { return direction(v) + origin; }
  };
  struct Link {
    int32_t parent = kNoJoint;
    int32_t dof = kNoJoint;
    bool is_hinge = false;
    Frame rest;  // in the parent link's frame
  };
  struct Keypoint {
    int32_t link = 0;
    Vec3 offset;
  };

  explicit KinematicTree(const BodyPlan& plan);

  /// Takes up new offsets from a plan that is otherwise the same.
  void read_offsets(const BodyPlan& plan);

  void move_to(const Pose& pose);

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] std::span<const Keypoint> keypoints() const { return keypoints_; }
  /// These two are measured from the root's position, so that a far-off body loses no precision.
  [[nodiscard]] std::span<const Frame> frames() const { return frames_; }
  [[nodiscard]] std::span<const Vec3> points() const { return points_; }

 private:
  std::vector<int32_t> order_;       // joints, parents first
  std::vector<int32_t> first_dofs_;  // of each joint
  std::vector<int32_t> dof_links_;
  std::vector<Mat3> axis_frames_;  // for each DOF, a rotation that takes z to its axis
  std::vector<Link> links_;
  std::vector<Keypoint> keypoints_;
  std::vector<Frame> frames_;
  std::vector<Vec3> points_;
  std::vector<simd::F64x2> turns_;  // each angle's cosine and sine
};

}  // namespace marrow::ik
