#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace marrow {

constexpr int32_t kNoJoint = -1;

/// The tip of a chain: it has a place but no rotation, and is not a joint.
struct EndSite {
  int32_t parent;
  Vec3 offset;
};

/// A forest of joints. A parent precedes its children; a root's parent is kNoJoint.
struct Skeleton {
  std::vector<std::string> names;
  std::vector<int32_t> parents;
  std::vector<Vec3> offsets;  // at rest, in the parent's frame
  std::vector<EndSite> end_sites;
  // One for each joint, or none where no joint is turned or scaled at rest, as in BVH.
  std::vector<Quat> rest_rotations;
  std::vector<Vec3> rest_scales;

  [[nodiscard]] size_t size() const { return parents.size(); }
  [[nodiscard]] Trs rest(size_t joint) const;
  void set_rest(size_t joint, const Trs& local);
  [[nodiscard]] std::vector<Affine> rest_locals() const;
  [[nodiscard]] std::vector<Affine> rest_worlds() const;
};

/// Each joint's matrix in the space where `placement` holds the roots.
std::vector<Affine> local_to_world(std::span<const int32_t> parents, std::span<const Affine> locals,
                                   const Affine& placement = Affine::Identity());

/// Checks a skeleton that a caller built, and normalises its rotations.
void check_and_normalise(Skeleton& skeleton, const char* code);

/// Fails with `code` unless there are 1 to limits::kJoints joints, each after its parent.
void check_parents(std::span<const int32_t> parents, const char* code);

/// Whether `ancestor` is above `joint`. A joint is not its own ancestor.
bool is_ancestor(std::span<const int32_t> parents, int32_t ancestor, int32_t joint);

/// The joints and all above them, parents first. kNoJoint among them is passed over.
std::vector<int32_t> with_ancestors(std::span<const int32_t> parents,
                                    std::span<const int32_t> joints);

}  // namespace marrow
