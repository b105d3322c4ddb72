#pragma once

#include <span>
#include <vector>

#include "motion/clip.h"
#include "rig/character.h"

namespace marrow {

/// Poses bones by a clip that holds their own local values. Scales stay the bones'.
class BoneWorlds {
 public:
  /// `bone_of_joint` is kNoJoint for a joint that drives nothing. The roots hang from `placement`.
  BoneWorlds(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
             const Affine& placement);

  /// Each bone's world matrix. Valid until the next call.
  std::span<const Affine> at(size_t frame);

 private:
  const Clip* clip_;
  std::span<const int32_t> parents_;
  std::span<const int32_t> bone_of_joint_;
  TranslationReader translations_;
  std::vector<Vec3> scales_;
  std::vector<bool> travels_;
  std::vector<Affine> locals_;
  std::vector<Affine> worlds_;  // the placement, then the bones
};

}  // namespace marrow
