#include "mesh/bone_boxes.h"

namespace marrow {
namespace {

// Low enough that the bone with the most of four weights has it.
constexpr float kMainWeight = 0.25F;

}  // namespace

std::vector<Box3> bone_boxes(const Character& character) {
  const SkinnedMesh& mesh = character.mesh;
  if (mesh.positions.empty()) return {};
  std::vector<Box3> boxes(character.bones.size());
  std::vector<uint8_t> has_share(boxes.size());
  for (size_t vertex = 0, at = 0; vertex < mesh.vertex_count(); ++vertex) {
    for (size_t k = 0; k < mesh.influences; ++k, ++at) {
      const uint32_t bone = mesh.skin_indices[at];
      if (mesh.skin_weights[at] > 0) has_share[bone] = 1;
      if (mesh.skin_weights[at] < kMainWeight) continue;
      boxes[bone].extend(character.bind_inverses[bone] * load_vec3(&mesh.positions[vertex * 3]));
    }
  }
  for (size_t bone = 0; bone < boxes.size(); ++bone) {
    if (has_share[bone] != 0 && boxes[bone].isEmpty()) boxes[bone].extend(Vec3::Zero());
  }
  return boxes;
}

}  // namespace marrow
