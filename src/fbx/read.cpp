#include "fbx/read.h"

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "fbx/constraints.h"
#include "fbx/skin.h"

namespace marrow::fbx {
namespace {

/// Morph tracks go by their mesh's name and their own, so neither may repeat.
void make_unique(std::string& name, std::set<std::string>& taken) {
  while (!taken.insert(name).second) name = join({name, " ", taken.size() + 1});
}

class MeshList {
 public:
  MeshList(const Document& document, const NodeTree& tree)
      : materials(document), document_(document), tree_(tree) {
    for (const Node& node : tree.nodes()) {
      const std::vector<const Object*> geometries = node.model->sources_of("Geometry", "Mesh");
      if (!geometries.empty()) add(node, *geometries[0]);
    }
    mark_scenery();
  }

  MaterialList materials;
  std::vector<SceneMesh> meshes;
  std::vector<SkinBinding> bindings;
  std::vector<ShapeChannel> channels;
  Warnings warnings;

 private:
  void add(const Node& node, const Object& source) {
    Geometry geometry = read_geometry(document_, source, *node.model, materials);
    if (geometry.mesh.faces.empty()) return;
    check_limit(vertices_ += geometry.mesh.vertex_count(), limits::kVertices, "its vertex count");
    check_limit(faces_ += geometry.face_materials.size(), limits::kFaces, "its face count");
    SceneMesh& mesh =
        meshes.emplace_back(tree_.saved().names[node.joint], std::move(geometry.mesh));
    make_unique(mesh.name, names_);
    mesh.face_materials = std::move(geometry.face_materials);
    mesh.own_node = node.joint;

    const std::vector<const Object*> skins = source.sources_of("Deformer", "Skin");
    const Object* skin = skins.empty() ? nullptr : skins[0];
    bindings.push_back(bind_mesh(document_, tree_, node, skin, geometry.first_vertices, mesh));
    check_weight_count(vertices_, influences_ = std::max(influences_, mesh.mesh.influences));
    if (skin != nullptr) check_skinning(*skin, mesh.name);

    for (ShapeChannel& channel :
         read_shapes(document_, source, geometry.first_vertices, mesh.morphs)) {
      channel.first_morph += morphs_;
      channels.push_back(std::move(channel));
    }
    check_limit(morphs_ += mesh.morphs.size(), limits::kMorphs, "its morph count");
    std::set<std::string> morph_names;
    for (BlendShape& morph : mesh.morphs) make_unique(morph.name, morph_names);
  }

  void check_skinning(const Object& skin, const std::string& mesh) {
    const std::string_view kind = (*skin.record)["SkinningType"].string();
    if (kind != "DualQuaternion" && kind != "Blend") return;
    warnings.push_back(
        {"linear-skinning", join({"mesh ", quote(mesh),
                                  " asks for dual quaternions and is skinned linearly, so it thins "
                                  "where it twists."})});
  }

  /// In a file with a skeleton, a mesh that neither has a skin nor hangs from a bone.
  void mark_scenery() {
    const Skeleton& skeleton = tree_.saved();
    std::vector<bool> is_carried(skeleton.size());
    for (const Node& node : tree_.nodes()) {
      is_carried[node.joint] =
          node.model->subtype.starts_with("Limb") ||
          (node.parent != kNoJoint && is_carried[tree_.nodes()[node.parent].joint]);
    }
    if (std::ranges::count(is_carried, true) == 0) return;
    for (SceneMesh& mesh : meshes)
      mesh.is_scenery = mesh.nodes[0] == mesh.own_node && !is_carried[mesh.own_node];
  }

  const Document& document_;
  const NodeTree& tree_;
  std::set<std::string> names_;
  size_t vertices_ = 0;
  size_t faces_ = 0;
  size_t influences_ = 0;
  size_t morphs_ = 0;
};

}  // namespace

Scene read_scene(ByteView bytes, NameDecoder decode) {
  const Document document(bytes, decode);
  const NodeTree tree(document);
  MeshList list(document, tree);
  const Skeleton rest = bind_pose(document, tree, std::move(list.bindings));
  Scene scene{
      .character = assemble_character(rest, std::move(list.meshes), {document.metres_per_unit()}),
      .saved = tree.saved(),
      .materials = std::move(list.materials.materials),
      .tints_maps = document.creator() == kCreator,
      .images = std::move(list.materials.images),
      .warnings = std::move(list.warnings)};
  scene.takes = read_takes(document, tree, rest, list.channels);
  warn_of_constraints(document, scene.warnings);
  return scene;
}

}  // namespace marrow::fbx
