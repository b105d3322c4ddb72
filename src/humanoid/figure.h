#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "humanoid/names.h"
#include "model/skeleton.h"

namespace marrow {

/// World rotations and positions of a figure's nodes.
struct Pose {
  std::vector<Quat> rotations;
  std::vector<Vec3> positions;

  [[nodiscard]] Vec3 from_to(int32_t a, int32_t b) const { return positions[b] - positions[a]; }
};

/// A joint that is made up for one that a limb lacks. It rides on its parent.
struct StandIn {
  int32_t parent;
  Vec3 offset;  // in the parent's frame, at the size of the world
};

/// A skeleton as evidence of a body: its tree, its names, its skin and a few of its poses.
/// Its nodes are the joints, then the end sites.
class Figure {
 public:
  /// A character with no motion gives its rest pose as the one sample. `boxes` hold the mesh that
  /// each joint moves, in its frame and at the size of the world; there are none if that is
  /// unknown.
  Figure(Skeleton skeleton, Pose rest, std::vector<Pose> samples, std::vector<Box3> boxes = {});

  /// They become the last joints.
  void add_joints(std::span<const StandIn> stand_ins);

  [[nodiscard]] int32_t joint_count() const { return static_cast<int32_t>(skeleton_.size()); }
  [[nodiscard]] bool is_joint(int32_t node) const { return node >= 0 && node < joint_count(); }
  [[nodiscard]] bool is_stand_in(int32_t node) const {
    return node >= own_joints_ && is_joint(node);
  }
  [[nodiscard]] int32_t parent(int32_t node) const { return parents_[node]; }
  [[nodiscard]] const Pose& rest() const { return rest_; }
  [[nodiscard]] std::span<const Pose> samples() const { return samples_; }
  [[nodiscard]] const JointName& name(int32_t node) const { return names_[node]; }
  /// What a message calls it: its name in the file or, with none, its number.
  [[nodiscard]] std::string label(int32_t joint) const;

  [[nodiscard]] bool knows_skin() const { return !boxes_.empty(); }
  /// Empty unless it moves some of the mesh itself.
  [[nodiscard]] Box3 box(int32_t joint) const;
  [[nodiscard]] bool has_skin(int32_t joint) const {
    return joint >= 0 && joint < std::ssize(boxes_) &&
           boxes_[joint].min().data()[0] <= boxes_[joint].max().data()[0];
  }
  /// Whether it is known to move none of the mesh, even through the joints below it.
  [[nodiscard]] bool is_idle(int32_t joint) const { return is_idle_[joint]; }

  /// Without markers that sit at the scene's origin, which belong to no body part.
  [[nodiscard]] const std::vector<int32_t>& children(int32_t node) const { return children_[node]; }
  /// The longest way from a node down to a tip.
  [[nodiscard]] double reach(int32_t node) const { return reach_[node]; }
  /// The child that leads there, or kNoJoint.
  [[nodiscard]] int32_t furthest_child(int32_t node) const { return furthest_[node]; }
  /// The mean over the samples.
  [[nodiscard]] double distance(int32_t a, int32_t b) const;

  /// Whether `node` is `top` or below it.
  [[nodiscard]] bool contains(int32_t top, int32_t node) const;
  /// kNoJoint if they are in different trees.
  [[nodiscard]] int32_t common_ancestor(int32_t a, int32_t b) const;
  /// The nodes strictly between the two, downward.
  [[nodiscard]] std::vector<int32_t> between(int32_t top, int32_t bottom) const;

 private:
  /// The search asks for the same few distances thousands of times.
  struct KnownDistance {
    int32_t a = kNoJoint;
    int32_t b = kNoJoint;
    double distance = 0;
  };
  static constexpr size_t kKnownDistances = 1024;

  void link_nodes();

  mutable std::array<KnownDistance, kKnownDistances> known_distances_;
  Skeleton skeleton_;
  int32_t own_joints_;
  std::vector<JointName> names_;
  std::vector<int32_t> parents_;
  Pose rest_;
  std::vector<Pose> samples_;
  std::vector<Box3> boxes_;
  std::vector<bool> is_idle_;
  std::vector<std::vector<int32_t>> children_;
  std::vector<double> reach_;
  std::vector<int32_t> furthest_;
};

double mean_over(std::span<const Pose> poses, FunctionRef<double(const Pose&)> measure);

/// The mean of a world vector as a joint's own frame sees it.
Vec3 mean_in_frame(std::span<const Pose> poses, int32_t joint,
                   FunctionRef<Vec3(const Pose&)> vector);

}  // namespace marrow
