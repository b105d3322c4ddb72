#include "rig/assemble.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "skeleton/skeleton.h"

namespace marrow {
namespace {

constexpr double kSameTransform = 1e-9;
// Exporters round bind matrices to about a third of this.
constexpr double kSameBindMetres = 1e-5;

class Assembler {
 public:
  Assembler(const Bones& nodes, double root_scale, size_t influences) {
    character_.root_scale = root_scale;
    character_.mesh.influences = influences;
    for (size_t n = 0; n < nodes.size(); ++n) {
      const int32_t parent = nodes.parents[n];
      const bool twin = parent != kNoJoint && nodes.names[n] == nodes.names[parent] &&
                        max_difference(nodes.rest_locals[n], Affine::Identity()) < kSameTransform;
      const int32_t parent_bone = parent == kNoJoint ? kNoJoint : bone_of_node_[parent];
      bone_of_node_.push_back(twin ? parent_bone
                                   : add_bone(nodes.names[n], parent_bone, nodes.rest_locals[n]));
    }
  }

  void add(const SceneMesh& source) {
    const SkinnedMesh& from = source.mesh;
    SkinnedMesh& to = character_.mesh;
    const auto first_vertex = static_cast<uint32_t>(to.vertex_count());
    character_.parts.push_back(
        {source.name, first_vertex, static_cast<uint32_t>(from.vertex_count()),
         static_cast<uint32_t>(to.faces.size() / 3), static_cast<uint32_t>(from.faces.size() / 3)});
    if (from.vertex_count() == 0) return;
    const Affine to_rest = rest_placement(source);
    const std::vector<float> normals =
        from.normals.empty() ? smooth_normals(from.positions, from.faces) : from.normals;
    to.positions.resize(to.positions.size() + from.positions.size());
    to.normals.resize(to.positions.size());
    for (size_t i = 0; i < from.positions.size(); i += 3) {
      const size_t out = size_t{first_vertex} * 3 + i;
      store_vec3(to_rest * load_vec3(&from.positions[i]), &to.positions[out]);
      store_vec3((to_rest.linear() * load_vec3(&normals[i])).normalized(), &to.normals[out]);
    }
    for (const uint32_t vertex : from.faces) to.faces.push_back(first_vertex + vertex);
    add_weights(source, inverse(to_rest));
  }

  Character finish() && { return std::move(character_); }

 private:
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
    for (size_t first = 0; first < from.skin_weights.size(); first += from.influences) {
      const auto weights = std::span(from.skin_weights).subspan(first, from.influences);
      const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
      for (size_t k = 0; k < to.influences; ++k) {
        // A vertex with no weight follows its first bone, as in three.js.
        float weight = k == 0 ? 1 : 0;
        if (total > 0) weight = k < weights.size() ? weights[k] / total : 0;
        to.skin_weights.push_back(weight);
        to.skin_indices.push_back(0);
        if (weight == 0) continue;
        const uint32_t slot = from.skin_indices[first + k];
        if (bones[slot] == kUnbound) {
          bones[slot] =
              bind(bone_of_node_[source.nodes[slot]], source.bind_inverses[slot] * from_rest);
        }
        to.skin_indices.back() = bones[slot];
      }
    }
  }

  Character character_;
  std::vector<int32_t> bone_of_node_;
  std::vector<Affine> rest_worlds_;  // metres
  std::vector<bool> is_bound_;
};

void check_scene_mesh(const SceneMesh& source, size_t node_count) {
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

Character assemble_character(const Bones& nodes, std::vector<SceneMesh> meshes, double root_scale) {
  check_bones(nodes);
  size_t influences = 1;
  for (const SceneMesh& source : meshes) {
    check_scene_mesh(source, nodes.size());
    influences = std::max(influences, source.mesh.influences);
  }
  Assembler assembler(nodes, root_scale, influences);
  for (SceneMesh& source : meshes) {
    assembler.add(source);
    source = {};
  }
  Character character = std::move(assembler).finish();
  check_character(character);
  return character;
}

}  // namespace marrow
