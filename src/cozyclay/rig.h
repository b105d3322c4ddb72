#pragma once

#include <span>
#include <vector>

#include "base/error.h"
#include "cozyclay/posing.h"
#include "mesh/skin.h"
#include "model/character.h"

namespace marrow {

/// A character prepared for playing takes.
class Rig {
 public:
  explicit Rig(const Character& character);

  [[nodiscard]] size_t bone_count() const { return parents_.size(); }
  [[nodiscard]] const CozyClayPosing& posing() const { return posing_; }
  [[nodiscard]] Warnings warnings() const;
  Skin& skin() { return skin_; }

  /// Each bone's world matrix in metres, for a character that stands at `placement`.
  void pose(const TakeFrame& frame, const Affine& placement, std::span<simd::Matrix> bones);

  /// The skinning matrices for those bones. Valid until the next call.
  Palette palette(std::span<const simd::Matrix> bones);

 private:
  CozyClayPosing posing_;
  Skin skin_;
  double root_scale_;
  std::vector<int32_t> parents_;
  std::vector<Vec3> rest_scales_;
  std::vector<simd::Matrix> bind_inverses_;
  std::vector<Affine> locals_;
  std::vector<Affine> worlds_;
  std::vector<simd::Matrix> palette_;
};

/// A warning when most of the bones that takes drive were not found.
Warnings posing_warnings(const CozyClayPosing& posing);

}  // namespace marrow
