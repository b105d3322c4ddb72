#pragma once

#include <span>
#include <vector>

#include "motion/clip.h"
#include "rig/character.h"

namespace marrow::render {

/// Plays a retargeted clip on the bones that it was made for. The bones keep their own scales.
class ClipPoser {
 public:
  /// `bone_of_joint` says which bone each of the clip's joints moves.
  ClipPoser(Bones bones, Clip clip, std::vector<int32_t> bone_of_joint);
  ClipPoser(const ClipPoser&) = delete;
  ClipPoser& operator=(const ClipPoser&) = delete;

  /// Each bone's world matrix, with the roots in `root`.
  std::vector<simd::Matrix> pose(size_t frame, const Affine& root);

 private:
  Bones bones_;
  Clip clip_;
  TranslationReader translations_;
  std::vector<int32_t> bone_of_joint_;
  std::vector<Vec3> scales_;
};

}  // namespace marrow::render
