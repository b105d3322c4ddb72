#include "mesh/animated_mesh.h"

#include <algorithm>
#include <numeric>

namespace marrow {
namespace {

double largest_weight_error(const SkinnedMesh& mesh) {
  double largest = 0;
  for (auto first = mesh.skin_weights.begin(); first != mesh.skin_weights.end();) {
    const auto last = first + static_cast<std::ptrdiff_t>(mesh.influences);
    largest = std::max(largest, std::abs(std::accumulate(first, last, -1.0)));
    first = last;
  }
  return largest;
}

}  // namespace

AnimatedMesh::AnimatedMesh(const SkinnedMesh& mesh, size_t bone_count,
                           std::vector<MorphTarget> targets)
    : skin_(mesh, bone_count, morph_classes(targets, mesh.vertex_count())),
      weights_(targets.size()),
      morphs_(std::move(targets), skin_),
      finder_(skin_),
      caster_(skin_, mesh.faces),
      state_((1 + bone_count) * 32 + weights_.size()),
      palette_(bone_count),
      weight_error_(largest_weight_error(mesh)) {}

void AnimatedMesh::move_to(std::span<const double> state) {
  // A renderer asks several times a frame.
  if (std::ranges::equal(state, state_)) return;
  std::ranges::copy(state, state_.begin());
  measured_ = false;

  // In double, the world's large numbers cancel before anything is rounded.
  const auto matrix = [&](size_t i) {
    return Affine(Eigen::Matrix4d::Map(&state[i * 16]).topRows<3>());
  };
  const Affine to_mesh = matrix(0);
  const Affine from_mesh = matrix(1);
  for (size_t bone = 0; bone < palette_.size(); ++bone) {
    palette_[bone] = to_simd(to_mesh * matrix(2 + 2 * bone) * matrix(3 + 2 * bone) * from_mesh);
  }
  std::ranges::copy(state.last(weights_.size()), weights_.begin());
  morphs_.apply(weights_, skin_);
}

const BoundsFinder::Result& AnimatedMesh::bounds() {
  if (!measured_) bounds_ = finder_.measure(skin_, palette_);
  measured_ = true;
  return bounds_;
}

std::span<const uint32_t> AnimatedMesh::cast(const Vec3& origin, const Vec3& direction) {
  // three.js's ray cast, unlike its shader, pulls a vertex towards the world's origin by as much as
  // its weights fall short of one.
  const double margin = weight_error_ * load_vec3(&state_[12]).norm();
  return caster_.cast(skin_, palette_, origin, direction, margin);
}

}  // namespace marrow
