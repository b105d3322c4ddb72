#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/character.h"

namespace marrow {

/// A mesh as a scene graph holds it, with a skeleton of its own.
struct SceneMesh {
  std::string name;
  SkinnedMesh mesh;  // its skin indices count in the two lists below
  std::vector<int32_t> nodes;
  std::vector<Affine> bind_inverses;  // from the mesh's coordinates to each node's frame
  std::vector<BlendShape> morphs;     // on its own vertices, in its own coordinates
  std::vector<uint32_t> face_materials;
  int32_t own_node = kNoJoint;
  bool continues_part = false;  // it and the mesh before it are one part, with the same morphs
  bool is_scenery = false;      // such as a stand, which has no say in where the soles are
};

struct AssemblyOptions {
  /// Metres in one of the nodes' units.
  double root_scale = 1;
  /// A skeleton that would be as tall as a building is in centimetres.
  bool guesses_centimetres = false;
  /// Fold a node that only repeats its parent onto it, as three.js's FBX loader leaves them.
  bool merges_twins = false;
};

/// Merges a scene's meshes, in order, into one character in metres. Weights are normalised. Its
/// bones are the nodes, and then one for each node that two meshes were bound to differently.
Character assemble_character(const Skeleton& skeleton, std::vector<SceneMesh> meshes,
                             AssemblyOptions options);

/// Fails past the limit. Every vertex has as many slots as the one with the most weights.
void check_weight_count(double vertices, size_t influences);

/// A morph target that has an offset for each of a mesh's vertices, or none.
BlendShape sparse_morph(const SceneMesh& mesh, BlendShape named, std::span<const float> offsets);

/// glTF's primitive modes that have faces.
enum class Topology : uint8_t { kTriangles = 4, kStrip, kFan };

/// Three corners a triangle. Without `indices`, the vertices are taken in order.
std::vector<uint32_t> triangles_of(Topology topology, std::vector<uint32_t> indices,
                                   size_t vertices);

}  // namespace marrow
