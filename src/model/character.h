#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "base/ndarray.h"
#include "model/skeleton.h"
#include "model/skinned_mesh.h"

namespace marrow {

/// A tree of named transforms at rest. A parent precedes its children.
struct Bones {
  std::vector<std::string> names;
  std::vector<int32_t> parents;
  std::vector<Affine> rest_locals;  // in rig units
  /// For each bone, round the vertices that it mainly moves, in its own frame. None if unknown.
  std::vector<Box3> boxes;

  [[nodiscard]] size_t size() const { return parents.size(); }

  /// The same as translations, rotations and scales. A mirror shows as a negative x scale.
  [[nodiscard]] Skeleton skeleton() const;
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
  int32_t bone = kNoJoint;  // the node that is this mesh, where a scene has one
};

/// The vertices that one of a part's morph targets moves, at full weight.
struct BlendShape {
  uint32_t part;
  std::string name;
  double rest_weight = 0;
  std::vector<uint32_t> vertices;  // of the merged mesh, ascending
  std::vector<float> offsets;      // xyz for each, in metres
};

/// A skinned body as plain data.
struct Character {
  Bones bones;
  double root_scale = 1;              // metres for one rig unit
  std::vector<Affine> bind_inverses;  // from the mesh's metres to each bone's frame
  SkinnedMesh mesh;
  std::vector<MeshPart> parts;
  Members posing;  // a rig archive's posing tables; when empty, they follow from the bones
  std::vector<BlendShape> morphs;
  std::optional<double> sole_height;     // the lowest y of the body at rest, in rig units
  std::vector<uint32_t> face_materials;  // one for each face, or none
};

/// Fails with `bad-rig` on a broken tree or a matrix that is not finite.
void check_bones(const Bones& bones);

/// Fails with `bad-rig` or `bad-skin-weights`, naming the place.
void check_character(const Character& character);

}  // namespace marrow
