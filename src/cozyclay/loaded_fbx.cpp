#include "cozyclay/loaded_fbx.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/limits.h"
#include "mesh/parts.h"
#include "model/match_joints.h"

namespace marrow {
namespace {

constexpr size_t kKeptWeights = 4;

/// Copies the bones that stay, and gives each old bone's new index.
std::vector<uint32_t> keep_bones(const Character& from, Character& to) {
  std::vector<bool> is_dropped = mesh_only_bones(from);
  for (const MeshPart& part : from.parts) {
    if (!is_rigid(from, part)) continue;
    for (int32_t b = part.bone; b != kNoJoint; b = from.bones.parents[b]) is_dropped[b] = false;
  }
  std::vector<uint32_t> index_of;
  for (size_t b = 0; b < from.bones.size(); ++b) {
    index_of.push_back(static_cast<uint32_t>(to.bones.size()));
    if (is_dropped[b]) continue;
    const int32_t parent = from.bones.parents[b];
    to.bones.names.push_back(sanitised(from.bones.names[b]));
    to.bones.parents.push_back(parent == kNoJoint ? kNoJoint : index_of[parent]);
    to.bones.rest_locals.push_back(from.bones.rest_locals[b]);
    if (!from.bones.boxes.empty()) to.bones.boxes.push_back(from.bones.boxes[b]);
    to.bind_inverses.push_back(from.bind_inverses[b]);
  }
  return index_of;
}

void keep_strongest_weights(const SkinnedMesh& from, std::span<const uint32_t> bone_of,
                            SkinnedMesh& to) {
  to.skin_indices.resize(from.vertex_count() * kKeptWeights);
  to.skin_weights.resize(from.vertex_count() * kKeptWeights);
  const size_t kept = std::min(from.influences, kKeptWeights);
  for (size_t vertex = 0; vertex < from.vertex_count(); ++vertex) {
    // The FBX reader puts the strongest first.
    const float* weights = &from.skin_weights[vertex * from.influences];
    const float total = std::accumulate(weights, weights + kept, 0.0F);
    for (size_t k = 0; k < kept; ++k) {
      if (weights[k] == 0) continue;
      to.skin_weights[vertex * kKeptWeights + k] = weights[k] / total;
      to.skin_indices[vertex * kKeptWeights + k] =
          bone_of[from.skin_indices[vertex * from.influences + k]];
    }
  }
}

void split_corners(Character& character) {
  SkinnedMesh& mesh = character.mesh;
  check_limit(mesh.faces.size(), limits::kVertices, "the vertex count");
  const auto spread = [&]<class T>(std::vector<T>& values, size_t width) {
    if (values.empty()) return;
    std::vector<T> corners(mesh.faces.size() * width);
    for (size_t corner = 0; corner < mesh.faces.size(); ++corner)
      std::copy_n(&values[mesh.faces[corner] * width], width, &corners[corner * width]);
    values = std::move(corners);
  };
  spread(mesh.positions, 3);
  spread(mesh.normals, 3);
  spread(mesh.skin_indices, kKeptWeights);
  spread(mesh.skin_weights, kKeptWeights);
  spread(mesh.uvs, 2);
  spread(mesh.colours, 3);
  std::iota(mesh.faces.begin(), mesh.faces.end(), 0);
  for (MeshPart& part : character.parts) {
    part.first_vertex = part.first_face * 3;
    part.vertex_count = part.face_count * 3;
  }
}

}  // namespace

Character as_cozyclay_loads(const Character& character, bool splits_corners) {
  check_character(character);
  const SkinnedMesh& from = character.mesh;
  Character out{.root_scale = character.root_scale,
                .mesh = {.positions = from.positions,
                         .normals = from.normals,
                         .faces = from.faces,
                         .uvs = from.uvs,
                         .colours = from.colours},
                .parts = character.parts,
                .sole_height = character.sole_height};
  keep_strongest_weights(from, keep_bones(character, out), out.mesh);
  for (MeshPart& part : out.parts) {
    part.name = sanitised(part.name);
    part.bone = kNoJoint;
  }
  if (splits_corners) split_corners(out);
  return out;
}

}  // namespace marrow
