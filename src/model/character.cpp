#include "model/character.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"

namespace marrow {
namespace {

void check_matrices(const std::vector<Affine>& matrices, const Bones& bones, const char* what) {
  if (matrices.size() != bones.size()) {
    fail("bad-rig", {"there are ", matrices.size(), " ", what, "s for ", bones.size(), " bones."});
  }
  for (size_t b = 0; b < matrices.size(); ++b) {
    if (!(matrices[b].matrix().array().abs() <= limits::kMagnitude).all()) {
      fail("bad-rig", {"the ", what, " of bone ", quote(bones.names[b]), " is not finite."});
    }
  }
}

}  // namespace

std::vector<Affine> Bones::rest_worlds(double root_scale) const {
  return local_to_world(parents, rest_locals, compose({.scale = Vec3::Constant(root_scale)}));
}

Skeleton Bones::skeleton() const {
  Skeleton result{names, parents};
  for (size_t b = 0; b < size(); ++b) {
    Trs local = decompose(rest_locals[b]);
    // Scenes hide parts by scaling them to nothing, which leaves no rotation.
    if (!local.rotation.coeffs().allFinite()) local.rotation = Quat::Identity();
    result.set_rest(b, local);
  }
  return result;
}

void check_bones(const Bones& bones) {
  check_parents(bones.parents, "bad-rig");
  if (bones.names.size() != bones.size()) {
    fail("bad-rig", {"boneNames has ", bones.names.size(), " names for ", bones.size(), " bones."});
  }
  check_matrices(bones.rest_locals, bones, "rest transform");
  const auto is_sound = [](const Box3& box) {
    return box.isEmpty() ||
           (box.min().cwiseAbs().array() + box.max().cwiseAbs().array() < INFINITY).all();
  };
  if (!bones.boxes.empty() &&
      (bones.boxes.size() != bones.size() || !std::ranges::all_of(bones.boxes, is_sound)))
    fail("bad-rig", {"boneBoxes does not have a finite or empty box for each bone."});
}

void check_character(const Character& character) {
  check_bones(character.bones);
  check_matrices(character.bind_inverses, character.bones, "bind inverse");
  if (!(character.root_scale > 0 && character.root_scale <= limits::kMagnitude)) {
    fail("bad-rig", {"the root scale is ", character.root_scale, "; it must be above zero."});
  }
  const SkinnedMesh& mesh = character.mesh;
  check_mesh(mesh, character.bones.size());
  for (const MeshPart& part : character.parts) {
    if (uint64_t{part.first_vertex} + part.vertex_count > mesh.vertex_count() ||
        uint64_t{part.first_face} + part.face_count > mesh.faces.size() / 3) {
      fail("bad-rig", {"the range of mesh ", quote(part.name), " lies outside the merged mesh."});
    }
    if (part.bone < kNoJoint || part.bone >= std::ssize(character.bones.parents))
      fail("bad-rig", {"the bone of mesh ", quote(part.name), " is not one of the character's."});
  }
  if (!character.face_materials.empty() && character.face_materials.size() != mesh.faces.size() / 3)
    fail("bad-rig", {"faceMaterials does not have one for each face."});
  for (const BlendShape& shape : character.morphs) {
    const auto is_vertex = [&](uint32_t vertex) { return vertex < mesh.vertex_count(); };
    if (shape.part < character.parts.size() && shape.offsets.size() == shape.vertices.size() * 3 &&
        std::ranges::all_of(shape.vertices, is_vertex) &&
        first_beyond(shape.offsets, limits::kMagnitude) == shape.offsets.size()) {
      continue;
    }
    fail("bad-rig", {"the morph ", quote(shape.name), " does not fit the mesh, or is not finite."});
  }
}

}  // namespace marrow
