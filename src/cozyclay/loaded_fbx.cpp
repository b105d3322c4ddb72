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

}  // namespace

Character as_cozyclay_loads(const Character& character) {
  check_character(character);
  const SkinnedMesh& from = character.mesh;
  const size_t corners = from.faces.size();
  check_limit(corners, limits::kVertices, "the vertex count");
  Character out{.root_scale = character.root_scale, .sole_height = character.sole_height};
  const std::vector<uint32_t> bone_of = keep_bones(character, out);
  for (const MeshPart& part : character.parts) {
    out.parts.push_back({sanitised(part.name), part.first_face * 3, part.face_count * 3,
                         part.first_face, part.face_count});
  }
  SkinnedMesh& to = out.mesh;
  to.positions.resize(corners * 3);
  to.normals.resize(from.normals.empty() ? 0 : corners * 3);
  to.faces.resize(corners);
  std::iota(to.faces.begin(), to.faces.end(), 0);
  to.skin_indices.resize(corners * kKeptWeights);
  to.skin_weights.resize(corners * kKeptWeights);
  const size_t kept = std::min(from.influences, kKeptWeights);
  for (size_t corner = 0; corner < corners; ++corner) {
    const size_t vertex = from.faces[corner];
    std::copy_n(&from.positions[vertex * 3], 3, &to.positions[corner * 3]);
    if (!to.normals.empty()) std::copy_n(&from.normals[vertex * 3], 3, &to.normals[corner * 3]);
    // The FBX reader puts the strongest first.
    const float* weights = &from.skin_weights[vertex * from.influences];
    const float total = std::accumulate(weights, weights + kept, 0.0F);
    for (size_t k = 0; k < kept; ++k) {
      if (weights[k] == 0) continue;
      to.skin_weights[corner * kKeptWeights + k] = weights[k] / total;
      to.skin_indices[corner * kKeptWeights + k] =
          bone_of[from.skin_indices[vertex * from.influences + k]];
    }
  }
  return out;
}

}  // namespace marrow
