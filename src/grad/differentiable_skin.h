#pragma once

#include <span>
#include <vector>

#include "grad/bone_tree.h"
#include "grad/lens.h"
#include "mesh/skin.h"

namespace marrow::grad {

/// A Skin on a BoneTree's nodes, with its projection and the derivatives of both. Arrays hold three
/// floats for each vertex, and an empty one is left out.
class DifferentiableSkin {
 public:
  DifferentiableSkin(const SkinnedMesh& mesh, std::span<const Affine> bind_inverses,
                     const BoneTree& tree);

  [[nodiscard]] size_t vertex_count() const { return skin_.vertex_count(); }

  void forward(const BoneTree& tree, const Projection& camera, std::span<float> vertices,
               std::span<float> pixels);

  /// From the gradients of the vertices and pixels; adds to those of the nodes' world matrices.
  void backward(const BoneTree& tree, const Projection& camera, std::span<const float> vertices,
                std::span<const float> pixels, std::span<AffineGradient> nodes);

 private:
  /// From the mesh to the frame of the node that carries a bone.
  struct Binding {
    simd::Matrix to_node;
    uint32_t node;
  };

  /// The points that a node moves. A lever is the point in that node's frame, as (x, y, z, 1),
  /// times its weight.
  struct Share {
    std::vector<uint32_t> points;
    std::vector<simd::F32x4> levers;
  };

  void update_palette(const BoneTree& tree);
  /// Calls `visit(its slot of points_, its position)` for each point of the posed skin.
  template <class Visit>
  void for_each_posed_point(const BoneTree& tree, Visit visit);
  void add_to_points(std::span<const float> vertices);
  [[nodiscard]] AffineGradient node_gradient(const Share& share) const;

  Skin skin_;
  std::vector<Binding> bindings_;
  std::vector<Share> shares_;
  std::vector<simd::Matrix> node_worlds_;
  std::vector<simd::Matrix> palette_;
  std::vector<simd::F32x4> points_;  // pixels going forward, gradients going back
};

}  // namespace marrow::grad
