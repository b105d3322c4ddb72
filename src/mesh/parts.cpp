#include "mesh/parts.h"

#include <utility>

namespace marrow {
namespace {

template <class Visit>
void for_each_weighted_bone(const SkinnedMesh& mesh, const MeshPart& part, Visit visit) {
  const size_t end = (size_t{part.first_vertex} + part.vertex_count) * mesh.influences;
  for (size_t i = part.first_vertex * mesh.influences; i < end; ++i) {
    if (mesh.skin_weights[i] != 0) visit(mesh.skin_indices[i]);
  }
}

}  // namespace

bool is_rigid(const Character& character, const MeshPart& part) {
  bool is_alone = part.bone != kNoJoint;
  for_each_weighted_bone(character.mesh, part,
                         [&](uint32_t bone) { is_alone &= std::cmp_equal(bone, part.bone); });
  return is_alone;
}

std::vector<bool> skinning_bones(const Character& character) {
  std::vector<bool> skins(character.bones.size());
  for (const MeshPart& part : character.parts) {
    if (is_rigid(character, part)) continue;
    for_each_weighted_bone(character.mesh, part, [&](uint32_t bone) { skins[bone] = true; });
  }
  return skins;
}

std::vector<bool> mesh_only_bones(const Character& character) {
  const std::vector<bool> skins = skinning_bones(character);
  std::vector<bool> is_mesh(skins.size());
  for (const MeshPart& part : character.parts) {
    if (part.bone != kNoJoint) is_mesh[part.bone] = !skins[part.bone];
  }
  for (size_t bone = is_mesh.size(); bone-- > 0;) {
    const int32_t parent = character.bones.parents[bone];
    if (parent != kNoJoint && !is_mesh[bone]) is_mesh[parent] = false;
  }
  return is_mesh;
}

}  // namespace marrow
