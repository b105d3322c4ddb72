#include "mesh/assemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "mesh/bone_boxes.h"
#include "mesh/normals.h"

namespace marrow {
namespace {

constexpr double kSameTransform = 1e-9;
// Exporters round bind matrices to about a third of this.
constexpr double kSameBindMetres = 1e-5;
constexpr double kMaxHeightMetres = 20;
constexpr double kCentimetre = 0.01;

class Assembler {
 public:
  Assembler(const Bones& nodes, const AssemblyOptions& options, size_t influences) {
    character_.root_scale = options.root_scale;
    character_.mesh.influences = influences;
    for (size_t n = 0; n < nodes.size(); ++n) {
      const int32_t parent = nodes.parents[n];
      const bool twin = options.merges_twins && parent != kNoJoint &&
                        nodes.names[n] == nodes.names[parent] &&
                        max_difference(nodes.rest_locals[n], Affine::Identity()) < kSameTransform;
      const int32_t parent_bone = parent == kNoJoint ? kNoJoint : bone_of_node_[parent];
      bone_of_node_.push_back(twin ? parent_bone
                                   : add_bone(nodes.names[n], parent_bone, nodes.rest_locals[n]));
    }
  }

  void add(SceneMesh source) {
    SkinnedMesh& from = source.mesh;
    SkinnedMesh& to = character_.mesh;
    const auto first_vertex = static_cast<uint32_t>(to.vertex_count());
    if (!source.continues_part || character_.parts.empty()) start_part(source);
    character_.parts.back().vertex_count += from.vertex_count();
    character_.parts.back().face_count += from.faces.size() / 3;
    if (from.vertex_count() == 0) return;
    const Affine to_rest = rest_placement(source);
    if (from.normals.empty()) from.normals = smooth_normals(from.positions, from.faces);
    transform_mesh(from, to_rest);
    to.positions.insert(to.positions.end(), from.positions.begin(), from.positions.end());
    to.normals.insert(to.normals.end(), from.normals.begin(), from.normals.end());
    for (uint32_t& vertex : from.faces) vertex += first_vertex;
    to.faces.insert(to.faces.end(), from.faces.begin(), from.faces.end());
    character_.face_materials.insert(character_.face_materials.end(), source.face_materials.begin(),
                                     source.face_materials.end());
    append_optional(to.uvs, from.uvs, first_vertex * size_t{2}, to.vertex_count() * 2, 0);
    append_optional(to.colours, from.colours, first_vertex * size_t{3}, to.vertex_count() * 3, 1);
    add_weights(source, inverse(to_rest));
    add_morphs(source, first_vertex, to_rest.linear());
    if (!source.is_scenery) lower_soles(first_vertex);
  }

  Character finish() && { return std::move(character_); }

 private:
  /// An attribute that only some meshes have.
  static void append_optional(std::vector<float>& all, const std::vector<float>& own, size_t start,
                              size_t end, float filler) {
    if (all.empty() && own.empty()) return;
    all.resize(start, filler);
    all.insert(all.end(), own.begin(), own.end());
    all.resize(end, filler);
  }

  void start_part(const SceneMesh& source) {
    const SkinnedMesh& mesh = character_.mesh;
    first_morph_ = character_.morphs.size();
    for (const BlendShape& morph : source.morphs) {
      character_.morphs.push_back(
          {static_cast<uint32_t>(character_.parts.size()), morph.name, morph.rest_weight});
    }
    character_.parts.push_back(
        {source.name, static_cast<uint32_t>(mesh.vertex_count()), 0,
         static_cast<uint32_t>(mesh.faces.size() / 3), 0,
         source.own_node == kNoJoint ? kNoJoint : bone_of_node_.at(source.own_node)});
  }

  void add_morphs(SceneMesh& source, uint32_t first_vertex, const Mat3& to_rest) {
    for (size_t m = 0; m < source.morphs.size() && first_morph_ + m < character_.morphs.size();
         ++m) {
      BlendShape& own = source.morphs[m];
      BlendShape& shape = character_.morphs[first_morph_ + m];
      for (const uint32_t vertex : own.vertices) shape.vertices.push_back(first_vertex + vertex);
      transform_vectors(own.offsets, to_rest);
      shape.offsets.insert(shape.offsets.end(), own.offsets.begin(), own.offsets.end());
    }
  }

  /// By the skinned vertices, since a VRM need not rest as it was bound.
  void lower_soles(size_t first_vertex) {
    const SkinnedMesh& mesh = character_.mesh;
    std::vector<Eigen::RowVector4d> heights(rest_worlds_.size());
    for (size_t b = 0; b < heights.size(); ++b) {
      heights[b] =
          (rest_worlds_[b] * character_.bind_inverses[b]).matrix().row(1) / character_.root_scale;
    }
    for (size_t v = first_vertex; v < mesh.vertex_count(); ++v) {
      const Eigen::Vector4d position = load_vec3(&mesh.positions[v * 3]).homogeneous();
      double y = 0;
      for (size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; ++i) {
        if (mesh.skin_weights[i] != 0)
          y += mesh.skin_weights[i] * heights[mesh.skin_indices[i]].dot(position);
      }
      character_.sole_height = std::min(y, character_.sole_height.value_or(y));
    }
  }

  int32_t add_bone(const std::string& name, int32_t parent, const Affine& local) {
    const Affine root = compose({.scale = Vec3::Constant(character_.root_scale)});
    rest_worlds_.push_back((parent == kNoJoint ? root : rest_worlds_[parent]) * local);
    character_.bones.names.push_back(name);
    character_.bones.parents.push_back(parent);
    character_.bones.rest_locals.push_back(local);
    const Affine bind_inverse = inverse(rest_worlds_.back());
    // Scenes hide parts by scaling them to nothing.
    character_.bind_inverses.push_back(bind_inverse.matrix().allFinite() ? bind_inverse
                                                                         : Affine::Identity());
    is_bound_.push_back(false);
    return static_cast<int32_t>(rest_worlds_.size() - 1);
  }

  /// Where the rest pose puts the mesh, going by its topmost bone that can say.
  [[nodiscard]] Affine rest_placement(const SceneMesh& source) const {
    Affine placement = Affine::Identity();
    int32_t topmost = INT32_MAX;
    for (size_t i = 0; i < source.nodes.size(); ++i) {
      const int32_t bone = bone_of_node_[source.nodes[i]];
      const Affine candidate = rest_worlds_[bone] * source.bind_inverses[i];
      if (bone >= topmost || !inverse(candidate).matrix().allFinite()) continue;
      topmost = bone;
      placement = candidate;
    }
    return placement;
  }

  /// A bone has one bind inverse. A mesh that was bound differently gets a child bone of its own.
  uint32_t bind(int32_t bone, const Affine& bind_inverse) {
    const Affine& world = rest_worlds_[bone];
    if (is_bound_[bone]) {
      if (max_difference(world * bind_inverse, world * character_.bind_inverses[bone]) <
          kSameBindMetres) {
        return bone;
      }
      bone = add_bone(character_.bones.names[bone] + "_rebound", bone, Affine::Identity());
    }
    is_bound_[bone] = true;
    character_.bind_inverses[bone] = bind_inverse;
    return bone;
  }

  void add_weights(const SceneMesh& source, const Affine& from_rest) {
    constexpr uint32_t kUnbound = UINT32_MAX;
    const SkinnedMesh& from = source.mesh;
    SkinnedMesh& to = character_.mesh;
    std::vector<uint32_t> bones(source.nodes.size(), kUnbound);
    size_t out = to.skin_weights.size();
    to.skin_weights.resize(to.vertex_count() * to.influences);
    to.skin_indices.resize(to.skin_weights.size());
    for (size_t first = 0; first < from.skin_weights.size(); first += from.influences) {
      const auto weights = std::span(from.skin_weights).subspan(first, from.influences);
      const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
      for (size_t k = 0; k < to.influences; ++k, ++out) {
        // A vertex with no weight follows its first bone, as in three.js.
        float weight = k == 0 ? 1 : 0;
        if (total > 0) weight = k < weights.size() ? weights[k] / total : 0;
        if (weight == 0) continue;
        to.skin_weights[out] = weight;
        const uint32_t slot = from.skin_indices[first + k];
        if (bones[slot] == kUnbound) {
          bones[slot] =
              bind(bone_of_node_[source.nodes[slot]], source.bind_inverses[slot] * from_rest);
        }
        to.skin_indices[out] = bones[slot];
      }
    }
  }

  Character character_;
  std::vector<int32_t> bone_of_node_;
  std::vector<Affine> rest_worlds_;  // metres
  std::vector<bool> is_bound_;
  size_t first_morph_ = 0;  // of the last part
};

void check_scene_mesh(SceneMesh& source, size_t node_count) {
  // As in viewers, the joint of an unused slot may be anything.
  SkinnedMesh& mesh = source.mesh;
  for (size_t i = 0; i < std::min(mesh.skin_indices.size(), mesh.skin_weights.size()); ++i) {
    if (mesh.skin_weights[i] == 0 && mesh.skin_indices[i] >= source.nodes.size())
      mesh.skin_indices[i] = 0;
  }
  try {
    check_mesh(source.mesh, source.nodes.size());
    const auto is_node = [&](int32_t node) { return node >= 0 && std::cmp_less(node, node_count); };
    if (!std::ranges::all_of(source.nodes, is_node) ||
        source.bind_inverses.size() != source.nodes.size()) {
      fail("bad-rig", {"its skeleton has bones outside the character."});
    }
  } catch (const Error& error) {
    fail(error.code(), {"mesh ", quote(source.name), ": ", error.what()});
  }
}

}  // namespace

void check_weight_count(double vertices, size_t influences) {
  check_limit(vertices * static_cast<double>(influences), limits::kSkinWeights,
              "the vertex count times the most weights on one");
}

BlendShape sparse_morph(const SceneMesh& mesh, BlendShape named, std::span<const float> offsets) {
  if (!offsets.empty() && offsets.size() != mesh.mesh.positions.size()) {
    fail("bad-rig", {"mesh ", quote(mesh.name), ": the morph ", quote(named.name),
                     " has another number of vertices."});
  }
  for (size_t i = 0; i + 2 < offsets.size(); i += 3) {
    if (load_vec3(&offsets[i]).isZero(0)) continue;
    named.vertices.push_back(static_cast<uint32_t>(i / 3));
    named.offsets.insert(named.offsets.end(), &offsets[i], &offsets[i] + 3);
  }
  return named;
}

std::vector<uint32_t> triangles_of(Topology topology, std::vector<uint32_t> indices,
                                   size_t vertices) {
  if (indices.empty()) {
    indices.resize(vertices);
    std::iota(indices.begin(), indices.end(), 0);
  }
  if (topology == Topology::kTriangles) {
    indices.resize(indices.size() / 3 * 3);
    return indices;
  }
  std::vector<uint32_t> corners;
  for (size_t i = 2; i < indices.size(); ++i) {
    // Every other triangle of a strip is wound the other way.
    const size_t first = topology == Topology::kFan ? 0 : i - 2 + i % 2;
    const size_t second = topology == Topology::kFan ? i - 1 : i - 1 - i % 2;
    corners.insert(corners.end(), {indices[first], indices[second], indices[i]});
  }
  return corners;
}

Character assemble_character(const Skeleton& skeleton, std::vector<SceneMesh> meshes,
                             AssemblyOptions options) {
  const Bones nodes{skeleton.names, skeleton.parents, skeleton.rest_locals()};
  check_bones(nodes);
  const auto is_high = [](const Affine& world) { return std::abs(world(1, 3)) > kMaxHeightMetres; };
  if (options.guesses_centimetres &&
      std::ranges::any_of(nodes.rest_worlds(options.root_scale), is_high)) {
    options.root_scale *= kCentimetre;
  }
  size_t influences = 1;
  double vertices = 0;
  for (SceneMesh& source : meshes) {
    check_scene_mesh(source, nodes.size());
    influences = std::max(influences, source.mesh.influences);
    vertices += static_cast<double>(source.mesh.vertex_count());
  }
  check_weight_count(vertices, influences);
  Assembler assembler(nodes, options, influences);
  for (SceneMesh& source : meshes) assembler.add(std::move(source));
  Character character = std::move(assembler).finish();
  check_character(character);
  character.bones.boxes = bone_boxes(character);
  return character;
}

}  // namespace marrow
