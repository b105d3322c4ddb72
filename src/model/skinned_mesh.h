#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace marrow {

/// A triangle mesh bound to bones, in its bind pose.
struct SkinnedMesh {
  std::vector<float> positions;  // vertices x 3
  std::vector<float> normals;    // vertices x 3, or empty
  std::vector<uint32_t> faces;   // triangles x 3
  size_t influences = 4;
  std::vector<uint32_t> skin_indices;  // vertices x influences
  std::vector<float> skin_weights;     // vertices x influences
  std::vector<float> uvs;              // vertices x 2, or empty
  std::vector<float> colours;          // vertices x 3, linear, or empty

  [[nodiscard]] size_t vertex_count() const { return positions.size() / 3; }
};

/// For each vertex, the bone that has most of its weight.
std::vector<uint32_t> heaviest_bones(const SkinnedMesh& mesh);

/// Moves positions and normals. Under a mirror, faces are turned so that they still look outward.
void transform_mesh(SkinnedMesh& mesh, const Affine& matrix);

/// Multiplies flat xyz vectors.
void transform_vectors(std::span<float> vectors, const Mat3& matrix);

/// `matrix` acts on (u, v, 1).
void transform_uvs(std::span<float> uvs, const Mat3& matrix);

/// Fails on lengths that disagree, an index out of range or a value that is not finite
/// (`bad-rig`), or a negative weight (`bad-skin-weights`).
void check_mesh(const SkinnedMesh& mesh, size_t bone_count);

}  // namespace marrow
