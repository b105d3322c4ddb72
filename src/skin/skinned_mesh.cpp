#include "skin/skinned_mesh.h"

#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/geometry.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "skin/weld.h"

namespace marrow {
namespace {

void check_finite(std::span<const float> vectors, const char* what) {
  const size_t bad = first_beyond(vectors, limits::kMagnitude);
  if (bad < vectors.size())
    fail("bad-rig", {"the ", what, " of vertex ", bad / 3, " is not finite."});
}

}  // namespace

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

std::vector<float> smooth_normals(std::span<const float> positions,
                                  std::span<const uint32_t> faces) {
  const auto vertex = [&](size_t v) { return load_vec3(&positions[v * 3]); };
  const Welding welding = weld(positions.size() / 3, 3, [&](size_t v, std::span<uint32_t> key) {
    for (size_t axis = 0; axis < 3; ++axis) key[axis] = weld_word(positions[v * 3 + axis]);
  });
  std::vector<Vec3> sums(welding.firsts.size(), Vec3::Zero());
  for (size_t i = 0; i < faces.size(); i += 3) {
    const Vec3 a = vertex(faces[i]);
    const Vec3 normal = (vertex(faces[i + 1]) - a).cross(vertex(faces[i + 2]) - a);
    for (const uint32_t v : faces.subspan(i, 3)) sums[welding.group_of[v]] += normal;
  }
  std::vector<float> normals(positions.size());
  for (size_t v = 0; v < welding.group_of.size(); ++v) {
    store_vec3(sums[welding.group_of[v]].normalized(), &normals[v * 3]);
  }
  return normals;
}

}  // namespace marrow
