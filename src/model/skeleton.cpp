#include "model/skeleton.h"

#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {

Trs Skeleton::rest(size_t joint) const {
  return {offsets[joint], rest_rotations.empty() ? Quat::Identity() : rest_rotations[joint],
          rest_scales.empty() ? Vec3(1, 1, 1) : rest_scales[joint]};
}

void Skeleton::set_rest(size_t joint, const Trs& local) {
  offsets.resize(size(), Vec3::Zero());
  rest_rotations.resize(size(), Quat::Identity());
  rest_scales.resize(size(), Vec3::Ones());
  offsets[joint] = local.translation;
  rest_rotations[joint] = local.rotation;
  rest_scales[joint] = local.scale;
}

std::vector<Affine> Skeleton::rest_locals() const {
  std::vector<Affine> locals(size());
  for (size_t j = 0; j < size(); ++j) locals[j] = compose(rest(j));
  return locals;
}

std::vector<Affine> Skeleton::rest_worlds() const { return local_to_world(parents, rest_locals()); }

std::vector<Affine> local_to_world(std::span<const int32_t> parents, std::span<const Affine> locals,
                                   const Affine& placement) {
  std::vector<Affine> worlds(parents.size());
  for (size_t j = 0; j < parents.size(); ++j) {
    worlds[j] = (parents[j] == kNoJoint ? placement : worlds[parents[j]]) * locals[j];
  }
  return worlds;
}

void check_and_normalise(Skeleton& skeleton, const char* code) {
  check_parents(skeleton.parents, code);
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Trs rest = skeleton.rest(j);
    const double squared = rest.rotation.squaredNorm();
    const bool is_sound = (rest.translation.array().abs() <= limits::kMagnitude).all() &&
                          (rest.scale.array().abs() <= limits::kMagnitude).all() &&
                          squared > 1 / limits::kMagnitude && squared < limits::kMagnitude;
    if (is_sound) continue;
    fail(code, {"the offsets, restRotations or restScales of joint ", quote(skeleton.names[j]),
                " are not finite, or too large."});
  }
  for (Quat& rotation : skeleton.rest_rotations) rotation.normalize();
}

void check_parents(std::span<const int32_t> parents, const char* code) {
  if (parents.empty()) fail(code, {"the skeleton has no joints."});
  check_limit(parents.size(), limits::kJoints, "the joint count");
  for (size_t j = 0; j < parents.size(); ++j) {
    if (parents[j] < kNoJoint || std::cmp_greater_equal(parents[j], j)) {
      fail(code,
           {"joint ", j, " has parent ", parents[j], ", which must be -1 or come before it."});
    }
  }
}

bool is_ancestor(std::span<const int32_t> parents, int32_t ancestor, int32_t joint) {
  while (joint > ancestor) {
    joint = parents[joint];
    if (joint == ancestor) return true;
  }
  return false;
}

std::vector<int32_t> with_ancestors(std::span<const int32_t> parents,
                                    std::span<const int32_t> joints) {
  std::vector<uint8_t> needed(parents.size());
  for (int32_t joint : joints) {
    for (; joint != kNoJoint && !needed[joint]; joint = parents[joint]) needed[joint] = 1;
  }
  std::vector<int32_t> ordered;
  for (int32_t j = 0; j < std::ssize(needed); ++j) {
    if (needed[j]) ordered.push_back(j);
  }
  return ordered;
}

}  // namespace marrow
