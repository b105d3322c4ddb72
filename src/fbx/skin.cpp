#include "fbx/skin.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/limits.h"

namespace marrow::fbx {
namespace {

// What three.js and CozyClay take.
constexpr size_t kLeastInfluences = 4;
// Exporters round these matrices to floats.
constexpr double kSameMatrixShare = 1e-4;

struct Weight {
  uint32_t point;
  uint32_t slot;
  float value;
};

std::optional<Affine> matrix_of(const Document& document, const Record& record) {
  const std::vector<double> columns = document.unpack<double>(record);
  if (columns.size() != 16) return std::nullopt;
  Affine matrix;
  matrix.matrix() = Eigen::Matrix4d::Map(columns.data()).topRows<3>();
  return matrix;
}

/// From the scene, turned to +Y up, to the frame of a bone that stood at `world`.
Affine bind_inverse_of(const Document& document, const Affine& world) {
  return inverse(Affine(document.axes()) * world);
}

void add_weights(const Document& document, const Record& cluster, uint32_t slot, size_t points,
                 std::vector<Weight>& weights) {
  const auto indices = document.unpack<int32_t>(cluster["Indexes"]);
  const auto values = document.unpack<float>(cluster["Weights"]);
  if (indices.size() != values.size())
    malformed({"a skin has ", values.size(), " weights for ", indices.size(), " vertices."});
  for (size_t i = 0; i < indices.size(); ++i) {
    const auto point = static_cast<uint32_t>(indices[i]);
    if (point < points && values[i] > 0 && values[i] <= limits::kMagnitude)
      weights.push_back({point, slot, values[i]});
  }
}

/// Each control point's weights, with one for each slot and the strongest first.
class PointWeights {
 public:
  /// `weights` come slot by slot.
  PointWeights(std::span<const Weight> weights, size_t points)
      : starts_(points + 1), counts_(points), sorted_(weights.size()) {
    for (const Weight& weight : weights) ++starts_[weight.point + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Weight& weight : weights) {
      uint32_t& count = counts_[weight.point];
      Weight* own = &sorted_[starts_[weight.point]];
      if (count > 0 && own[count - 1].slot == weight.slot) {
        own[count - 1].value += weight.value;
      } else {
        own[count++] = weight;
      }
    }
    for (size_t point = 0; point < points; ++point) {
      most_ = std::max<size_t>(most_, counts_[point]);
      const auto own = sorted_.begin() + starts_[point];
      std::sort(own, own + counts_[point], [](const Weight& a, const Weight& b) {
        return a.value > b.value || (a.value == b.value && a.slot < b.slot);
      });
    }
  }

  [[nodiscard]] size_t most() const { return most_; }
  [[nodiscard]] std::span<const Weight> at(size_t point) const {
    return std::span(sorted_).subspan(starts_[point], counts_[point]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> counts_;
  std::vector<Weight> sorted_;
  size_t most_ = 0;
};

/// Says whether any vertex was left to `spare_slot`.
bool spread_weights(const PointWeights& weights, std::span<const uint32_t> first_vertices,
                    uint32_t spare_slot, SkinnedMesh& mesh) {
  mesh.influences = std::max(weights.most(), kLeastInfluences);
  check_weight_count(mesh.vertex_count(), mesh.influences);
  mesh.skin_indices.resize(mesh.vertex_count() * mesh.influences);
  mesh.skin_weights.resize(mesh.skin_indices.size());
  bool has_spares = false;
  const Weight spare{0, spare_slot, 1};
  for (size_t point = 0; point + 1 < first_vertices.size(); ++point) {
    const std::span<const Weight> own = weights.at(point);
    for (size_t vertex = first_vertices[point]; vertex < first_vertices[point + 1]; ++vertex) {
      has_spares |= own.empty();
      size_t at = vertex * mesh.influences;
      for (const Weight& weight : own.empty() ? std::span(&spare, 1) : own) {
        mesh.skin_indices[at] = weight.slot;
        mesh.skin_weights[at++] = weight.value;
      }
    }
  }
  return has_spares;
}

/// Its bones only, since a mesh's entry says nothing of how the skeleton rests.
SkinBinding listed_pose(const Document& document, const NodeTree& tree, const Object& pose) {
  SkinBinding binding{.has_fillers = false};
  for (const Record& entry : pose.record->children) {
    const Node* node = tree.find(document.find(entry["Node"].integer(0)));
    const std::optional<Affine> world = matrix_of(document, entry["Matrix"]);
    if (node == nullptr || !world || node->model->subtype == "Mesh") continue;
    binding.joints.push_back(node->joint);
    binding.bind_inverses.push_back(bind_inverse_of(document, *world));
  }
  return binding;
}

/// Lists are often stale, so one counts only if it agrees with the skin on some bone and
/// differs on none.
void fill_in(SkinBinding& skin, const SkinBinding& listed, size_t joints) {
  std::vector<const Affine*> own(joints);
  for (size_t i = 0; i < skin.joints.size(); ++i) own[skin.joints[i]] = &skin.bind_inverses[i];
  std::vector<size_t> further;
  for (size_t i = 0; i < listed.joints.size(); ++i) {
    const Affine* known = own[listed.joints[i]];
    if (known == nullptr) {
      further.push_back(i);
    } else if (!known->isApprox(listed.bind_inverses[i], kSameMatrixShare)) {
      return;
    }
  }
  if (further.size() == listed.joints.size()) return;
  for (const size_t i : further) {
    skin.joints.push_back(listed.joints[i]);
    skin.bind_inverses.push_back(listed.bind_inverses[i]);
  }
}

}  // namespace

SkinBinding bind_mesh(const Document& document, const NodeTree& tree, const Node& node,
                      const Object* skin, std::span<const uint32_t> first_vertices,
                      SceneMesh& mesh) {
  const Affine geometry = node.geometry_transform();
  const size_t points = first_vertices.size() - 1;
  SkinBinding binding{.has_fillers = false};
  // A bone may have several clusters, and a vertex must name it once.
  std::map<int32_t, std::vector<const Record*>> clusters;
  for (const Object* cluster :
       skin != nullptr ? skin->sources_of("Deformer", "Cluster") : std::vector<const Object*>()) {
    const std::vector<const Object*> bones = cluster->sources_of("Model");
    if (const Node* bone = bones.empty() ? nullptr : tree.find(bones[0]))
      clusters[bone->joint].push_back(cluster->record);
  }
  std::vector<Weight> weights;
  for (const auto& [joint, records] : clusters) {
    const std::optional<Affine> to_bone = matrix_of(document, (*records[0])["Transform"]);
    const std::optional<Affine> world = matrix_of(document, (*records[0])["TransformLink"]);
    const size_t before = weights.size();
    for (const Record* record : records)
      add_weights(document, *record, static_cast<uint32_t>(mesh.nodes.size()), points, weights);
    if (world) {
      binding.joints.push_back(joint);
      binding.bind_inverses.push_back(bind_inverse_of(document, *world));
    }
    if (weights.size() == before) continue;
    if (!to_bone) malformed({"the skin of ", quote(mesh.name), " lacks a bind matrix."});
    mesh.nodes.push_back(joint);
    mesh.bind_inverses.push_back(*to_bone * geometry);
  }
  const auto spare_slot = static_cast<uint32_t>(mesh.nodes.size());
  if (spread_weights(PointWeights(weights, points), first_vertices, spare_slot, mesh.mesh)) {
    mesh.nodes.push_back(node.joint);
    mesh.bind_inverses.push_back(geometry);
  }
  return binding;
}

Skeleton bind_pose(const Document& document, const NodeTree& tree, std::vector<SkinBinding> skins) {
  std::erase_if(skins, [](const SkinBinding& skin) { return skin.joints.empty(); });
  const bool has_skins = !skins.empty();
  // Without a skin, a list is of use only where there is nothing but a skeleton to retarget from.
  const bool has_meshes = std::ranges::any_of(
      tree.nodes(), [](const Node& node) { return node.model->subtype == "Mesh"; });
  for (const Object& pose : document.objects()) {
    if (pose.type != "Pose" || pose.subtype != "BindPose") continue;
    SkinBinding listed = listed_pose(document, tree, pose);
    if (!has_skins) {
      if (!has_meshes) skins.push_back(std::move(listed));
      continue;
    }
    document.spend(static_cast<double>(skins.size()) *
                   (tree.saved().size() + listed.joints.size()));
    for (SkinBinding& skin : skins) fill_in(skin, listed, tree.saved().size());
  }
  check_limit(skins.size(), limits::kJoints, "the number of its bind poses");
  Skeleton skeleton = tree.saved();
  move_to_bind_pose(skeleton, std::move(skins));
  check_and_normalise(skeleton, "fbx-malformed");
  return skeleton;
}

}  // namespace marrow::fbx
