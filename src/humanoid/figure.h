#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "model/skeleton.h"

namespace marrow {

/// World rotations and positions of a figure's nodes.
struct Pose {
  std::vector<Quat> rotations;
  std::vector<Vec3> positions;

  [[nodiscard]] Vec3 from_to(int32_t a, int32_t b) const { return positions[b] - positions[a]; }
};

/// A skeleton as evidence of a body: its tree, its names, and a few of its poses.
/// Its nodes are the joints, then the end sites.
class Figure {
 public:
  /// A character with no motion gives its rest pose as the one sample.
  Figure(const Skeleton& skeleton, Pose rest, std::vector<Pose> samples);

  [[nodiscard]] int32_t joint_count() const { return joint_count_; }
  [[nodiscard]] bool is_joint(int32_t node) const { return node >= 0 && node < joint_count_; }
  [[nodiscard]] int32_t parent(int32_t node) const { return parents_[node]; }
  [[nodiscard]] const Pose& rest() const { return rest_; }
  [[nodiscard]] std::span<const Pose> samples() const { return samples_; }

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
  [[nodiscard]] int32_t common_ancestor(int32_t a, int32_t b) const;
  /// The nodes strictly between the two, downward.
  [[nodiscard]] std::vector<int32_t> between(int32_t top, int32_t bottom) const;

  /// In lower case.
  [[nodiscard]] const std::string& name(int32_t node) const { return names_[node]; }
  /// Whether the name holds any of the space-separated lower-case words.
  [[nodiscard]] bool named(int32_t node, std::string_view words) const;

 private:
  /// The search asks for the same few distances thousands of times.
  struct KnownDistance {
    int32_t a = kNoJoint;
    int32_t b = kNoJoint;
    double distance = 0;
  };
  static constexpr size_t kKnownDistances = 1024;

  mutable std::array<KnownDistance, kKnownDistances> known_distances_;
  int32_t joint_count_;
  std::vector<std::string> names_;
  std::vector<uint32_t> letters_;  // a bit for each that the name has
  std::vector<int32_t> parents_;
  Pose rest_;
  std::vector<Pose> samples_;
  std::vector<std::vector<int32_t>> children_;
  std::vector<double> reach_;
  std::vector<int32_t> furthest_;
};

double mean_over(std::span<const Pose> poses, FunctionRef<double(const Pose&)> measure);

/// The mean of a world vector as a joint's own frame sees it.
Vec3 mean_in_frame(std::span<const Pose> poses, int32_t joint,
                   FunctionRef<Vec3(const Pose&)> vector);

}  // namespace marrow
