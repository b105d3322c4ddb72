#include "grad/differentiable_skin.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow::grad {
namespace {

using simd::F32x4;

// Sums move to double this often, so their rounding does not grow with the mesh.
constexpr size_t kFloatSumTerms = 512;

}  // namespace

DifferentiableSkin::DifferentiableSkin(const SkinnedMesh& mesh,
                                       std::span<const Affine> bind_inverses, const BoneTree& tree)
    : skin_(mesh, bind_inverses.size()),
      shares_(tree.node_count()),
      node_worlds_(tree.node_count()),
      palette_(bind_inverses.size()),
      points_(skin_.point_count()) {
  for (size_t b = 0; b < bind_inverses.size(); ++b) {
    const auto& [node, relative] = tree.mounts()[b];
    bindings_.push_back({to_simd(multiply(relative, bind_inverses[b])), node});
  }
  for (uint32_t point = 0; point < points_.size(); ++point) {
    const size_t vertex = skin_.first_vertex(point);
    const F32x4 rest = to_simd(load_vec3(&mesh.positions[vertex * 3]));
    for (size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
      if (mesh.skin_weights[i] == 0) continue;
      const Binding& binding = bindings_[mesh.skin_indices[i]];
      Share& share = shares_[binding.node];
      if (share.points.empty() || share.points.back() != point) {
        share.points.push_back(point);
        share.levers.push_back(simd::splat(0));
      }
      share.levers.back() += binding.to_node.point(rest) * mesh.skin_weights[i];
    }
  }
}

void DifferentiableSkin::update_palette(const BoneTree& tree) {
  for (size_t n = 0; n < node_worlds_.size(); ++n) node_worlds_[n] = to_simd(tree.world(n));
  for (size_t b = 0; b < palette_.size(); ++b) {
    palette_[b] = node_worlds_[bindings_[b].node] * bindings_[b].to_node;
  }
}

template <class Visit>
void DifferentiableSkin::for_each_posed_point(const BoneTree& tree, Visit visit) {
  update_palette(tree);
  for (const Skin::Patch& patch : skin_.patches()) {
    F32x4* point = &points_[patch.first_point];
    for (const F32x4 position : skin_.pose(patch, palette_)) visit(*point++, position);
  }
}

void DifferentiableSkin::forward(const BoneTree& tree, const Projection& camera,
                                 std::span<float> vertices, std::span<float> pixels) {
  if (pixels.empty()) {
    update_palette(tree);
    skin_.pose(palette_, false);
  } else {
    for_each_posed_point(tree, [lens = Lens(camera)](F32x4& pixel, F32x4 position) {
      pixel = lens.project(position);
    });
    // Each store's fourth lane is overwritten by the next.
    const size_t last = vertex_count() - 1;
    for (size_t v = 0; v < last; ++v) simd::store(&pixels[v * 3], points_[skin_.point_of(v)]);
    std::memcpy(&pixels[last * 3], &points_[skin_.point_of(last)], 3 * sizeof(float));
  }
  skin_.write_positions(0, vertices);
}

// Fourth lanes collect the next vertex's x, and are never read.
void DifferentiableSkin::add_to_points(std::span<const float> vertices) {
  if (vertices.empty()) return;
  const size_t last = vertex_count() - 1;
  F32x4* points = points_.data();
  const float* xyz = vertices.data();
  for (size_t v = 0; v < last; ++v, xyz += 3) points[skin_.point_of(v)] += simd::load(xyz);
  points[skin_.point_of(last)] += F32x4{xyz[0], xyz[1], xyz[2], 0};
}

AffineGradient DifferentiableSkin::node_gradient(const Share& share) const {
  AffineGradient total = AffineGradient::Zero();
  for (size_t first = 0; first < share.points.size(); first += kFloatSumTerms) {
    const size_t end = std::min(first + kFloatSumTerms, share.points.size());
    simd::Matrix sum{};
    for (size_t i = first; i < end; ++i) {
      const F32x4 pull = points_[share.points[i]];
      const F32x4 lever = share.levers[i];
      sum.x += lever * simd::splat_lane<0>(pull);
      sum.y += lever * simd::splat_lane<1>(pull);
      sum.z += lever * simd::splat_lane<2>(pull);
    }
    for (int c = 0; c < 4; ++c) total.col(c) += Vec3(sum.x[c], sum.y[c], sum.z[c]);
  }
  return total;
}

void DifferentiableSkin::backward(const BoneTree& tree, const Projection& camera,
                                  std::span<const float> vertices, std::span<const float> pixels,
                                  std::span<AffineGradient> nodes) {
  std::ranges::fill(points_, simd::splat(0));
  if (!pixels.empty()) {
    add_to_points(pixels);
    for_each_posed_point(tree, [lens = Lens(camera)](F32x4& gradient, F32x4 position) {
      gradient = lens.point_gradient(position, gradient);
    });
  }
  add_to_points(vertices);
  for (size_t n = 0; n < shares_.size(); ++n) nodes[n] += node_gradient(shares_[n]);
}

}  // namespace marrow::grad
