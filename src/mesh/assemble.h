#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/character.h"

namespace marrow {

/// A morph target as files have it: an offset for every vertex.
struct DenseMorph {
  std::string name;
  double rest_weight = 0;
  std::vector<float> offsets;
};

/// A mesh as a scene graph holds it, with a skeleton of its own.
struct SceneMesh {
  std::string name;
  SkinnedMesh mesh;  // its skin indices count in the two lists below
  std::vector<int32_t> nodes;
  std::vector<Affine> bind_inverses;  // from the mesh's coordinates to each node's frame
  std::vector<DenseMorph> morphs;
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

/// glTF's primitive modes that have faces.
enum class Topology : uint8_t { kTriangles = 4, kStrip, kFan };

/// Three corners a triangle. Without `indices`, the vertices are taken in order.
std::vector<uint32_t> triangles_of(Topology topology, std::vector<uint32_t> indices,
                                   size_t vertices);

}  // namespace marrow
