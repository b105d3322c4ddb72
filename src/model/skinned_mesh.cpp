#include "model/skinned_mesh.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"

namespace marrow {
namespace {

void check_finite(std::span<const float> vectors, const char* what) {
  const size_t bad = first_beyond(vectors, limits::kMagnitude);
  if (bad < vectors.size())
    fail("bad-rig", {"the ", what, " of vertex ", bad / 3, " is not finite."});
}

}  // namespace

void transform_vectors(std::span<float> vectors, const Mat3& matrix) {
  for (size_t i = 0; i < vectors.size(); i += 3)
    store_vec3(matrix * load_vec3(&vectors[i]), &vectors[i]);
}

void transform_uvs(std::span<float> uvs, const Mat3& matrix) {
  for (size_t i = 0; i + 1 < uvs.size(); i += 2)
    Eigen::Vector2f::Map(&uvs[i]) = (matrix * Vec3(uvs[i], uvs[i + 1], 1)).head<2>().cast<float>();
}

void transform_mesh(SkinnedMesh& mesh, const Affine& matrix) {
  for (size_t i = 0; i < mesh.positions.size(); i += 3)
    store_vec3(matrix * load_vec3(&mesh.positions[i]), &mesh.positions[i]);
  const Mat3 turn = inverse(matrix).linear().transpose();
  for (size_t i = 0; i < mesh.normals.size() && turn.allFinite(); i += 3)
    store_vec3((turn * load_vec3(&mesh.normals[i])).normalized(), &mesh.normals[i]);
  if (matrix.linear().determinant() >= 0) return;
  for (size_t i = 0; i < mesh.faces.size(); i += 3) std::swap(mesh.faces[i + 1], mesh.faces[i + 2]);
}

void check_mesh(const SkinnedMesh& mesh, size_t bone_count) {
  const size_t vertices = mesh.vertex_count();
  check_limit(vertices, limits::kVertices, "the vertex count");
  check_limit(bone_count, limits::kJoints, "the bone count");
  const uint64_t slots = uint64_t{vertices} * mesh.influences;
  if (mesh.positions.size() % 3 != 0 || mesh.faces.size() % 3 != 0 || mesh.influences == 0 ||
      (!mesh.normals.empty() && mesh.normals.size() != mesh.positions.size()) ||
      mesh.skin_indices.size() != slots || mesh.skin_weights.size() != slots) {
    fail("bad-rig", {"the mesh's arrays disagree: ", vertices,
                     " vertices need 3 positions, 3 or no "
                     "normals, and ",
                     mesh.influences, " skin indices and weights each."});
  }
  check_finite(mesh.positions, "position");
  check_finite(mesh.normals, "normal");
  for (size_t i = 0; i < mesh.faces.size(); ++i) {
    if (mesh.faces[i] >= vertices) {
      fail("bad-rig", {"faces[", i / 3, "] uses vertex ", static_cast<int32_t>(mesh.faces[i]),
                       ", but there are ", vertices, "."});
    }
  }
  if ((!mesh.uvs.empty() && mesh.uvs.size() != vertices * 2) ||
      (!mesh.colours.empty() && mesh.colours.size() != vertices * 3)) {
    fail("bad-rig", {"uvs or colours does not have one for each of ", vertices, " vertices."});
  }
  for (size_t i = 0; i < mesh.skin_indices.size(); ++i) {
    if (mesh.skin_indices[i] >= bone_count) {
      fail("bad-rig",
           {"the skin index of vertex ", i / mesh.influences, " is ",
            static_cast<int32_t>(mesh.skin_indices[i]), ", but there are ", bone_count, " bones."});
    }
    if (!(mesh.skin_weights[i] >= 0) || std::isinf(mesh.skin_weights[i])) {
      fail("bad-skin-weights", {"vertex ", i / mesh.influences, " has the weight ",
                                mesh.skin_weights[i], "; weights are finite and not negative."});
    }
  }
}

std::vector<uint32_t> heaviest_bones(const SkinnedMesh& mesh) {
  std::vector<uint32_t> bones(mesh.vertex_count());
  for (size_t v = 0; v < bones.size(); ++v) {
    const auto weights = std::span(mesh.skin_weights).subspan(v * mesh.influences, mesh.influences);
    const size_t heaviest = std::ranges::max_element(weights) - weights.begin();
    bones[v] = mesh.skin_indices[v * mesh.influences + heaviest];
  }
  return bones;
}

}  // namespace marrow
