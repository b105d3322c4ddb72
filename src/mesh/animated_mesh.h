#pragma once

#include "mesh/exact_bounds.h"
#include "mesh/morphs.h"
#include "mesh/ray_caster.h"

namespace marrow {

/// A morphed and skinned mesh that can be measured and picked, in its own frame.
class AnimatedMesh {
 public:
  AnimatedMesh(const SkinnedMesh& mesh, size_t bone_count, std::vector<MorphTarget> targets);

  /// `state` holds column-major 4x4 matrices, then the morph weights. The matrices are the one from
  /// the world to the mesh, the one from the mesh to the bind pose's world, and each bone's world
  /// matrix followed by its bind inverse.
  void move_to(std::span<const double> state);
  [[nodiscard]] size_t state_size() const { return state_.size(); }

  const BoundsFinder::Result& bounds();
  /// As RayCaster::cast.
  std::span<const uint32_t> cast(const Vec3& origin, const Vec3& direction);

 private:
  Skin skin_;
  std::vector<float> weights_;
  Morphs morphs_;
  BoundsFinder finder_;
  RayCaster caster_;
  std::vector<double> state_;
  std::vector<simd::Matrix> palette_;
  double weight_error_;  // how far any vertex's weights are from summing to one
  BoundsFinder::Result bounds_{};
  bool measured_ = false;
};

}  // namespace marrow
