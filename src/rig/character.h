#pragma once

#include <string>
#include <vector>

#include "base/geometry.h"
#include "formats/ndarray.h"
#include "skin/skinned_mesh.h"

namespace marrow {

/// A tree of named transforms at rest. A parent precedes its children.
struct Bones {
  std::vector<std::string> names;
  std::vector<int32_t> parents;
  std::vector<Affine> rest_locals;  // in rig units

  [[nodiscard]] size_t size() const { return parents.size(); }

  /// In rig units times `root_scale`.
  [[nodiscard]] std::vector<Affine> rest_worlds(double root_scale = 1) const;
};

/// The stretch of a merged mesh that was once a mesh of its own.
struct MeshPart {
  std::string name;
  uint32_t first_vertex;
  uint32_t vertex_count;
  uint32_t first_face;
  uint32_t face_count;
};

/// A skinned body as plain data.
struct Character {
  Bones bones;
  double root_scale = 1;              // metres for one rig unit
  std::vector<Affine> bind_inverses;  // from the mesh's metres to each bone's frame
  SkinnedMesh mesh;
  std::vector<MeshPart> parts;
  Members posing;  // a rig archive's posing tables; when empty, they follow from the bones
};

/// Fails with `bad-rig` on a broken tree or a matrix that is not finite.
void check_bones(const Bones& bones);

/// Fails with `bad-rig` or `bad-skin-weights`, naming the place.
void check_character(const Character& character);

}  // namespace marrow
