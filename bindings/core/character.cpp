#include "mesh/assemble.h"
#include "mesh/outline.h"
#include "mesh/primitives.h"
#include "model/bind_pose.h"
#include "values.h"

namespace marrow::js {
namespace {

Value bind_pose(Value nodes, Value skins, Value other_spaces) {
  Skeleton skeleton = read_skeleton(nodes, "bad-rig");
  std::vector<SkinBinding> bindings;
  for (size_t i = 0; i < length_of(skins); ++i) {
    const Value skin = skins.at(i);
    bindings.push_back({read_array<int32_t>(skin["joints"]), read_matrices(skin["bindInverses"]),
                        static_cast<int32_t>(number(skin, "meshParent")),
                        read_matrices(skin["meshLocal"]).at(0)});
  }
  move_to_bind_pose(skeleton, std::move(bindings), read_matrices(other_spaces));
  return new_skeleton(skeleton);
}

SceneMesh read_scene_mesh(Value value) {
  SceneMesh mesh{
      .name = read_string(value["name"]),
      .mesh = read_mesh(value),
      .nodes = read_array<int32_t>(value["nodes"]),
      .bind_inverses = read_matrices(value["bindInverses"]),
      .own_node = static_cast<int32_t>(optional_number(value, "ownNode").value_or(kNoJoint)),
      .continues_part = value["continuesPart"].is_true(),
      .is_scenery = value["isScenery"].is_true()};
  const Value morphs = value["morphs"];
  for (size_t m = 0; m < length_of(morphs); ++m) {
    const Value morph = morphs.at(m);
    mesh.morphs.push_back(sparse_morph(mesh,
                                       {0, read_string(morph["name"]), number(morph, "restWeight")},
                                       read_array<float>(morph["offsets"])));
  }
  const Value runs = value["faceRuns"];
  for (size_t r = 0; r < length_of(runs); ++r) {
    const std::vector<uint32_t> corners =
        triangles_of(static_cast<Topology>(count(runs.at(r), "mode")),
                     read_array<uint32_t>(runs.at(r)["indices"]), mesh.mesh.vertex_count());
    mesh.mesh.faces.insert(mesh.mesh.faces.end(), corners.begin(), corners.end());
    if (!runs.at(r)["material"].is_undefined())
      mesh.face_materials.resize(mesh.mesh.faces.size() / 3, count(runs.at(r), "material"));
  }
  if (!value["uvTransform"].is_undefined())
    transform_uvs(mesh.mesh.uvs, read_mat3(value["uvTransform"]));
  return mesh;
}

Value assemble(Value nodes, Value meshes, Value options) {
  std::vector<SceneMesh> scene(length_of(meshes));
  for (size_t i = 0; i < scene.size(); ++i) scene[i] = read_scene_mesh(meshes.at(i));
  return new_character(
      assemble_character(read_skeleton(nodes, "bad-rig"), std::move(scene),
                         {number(options, "rootScale"), options["guessesCentimetres"].is_true(),
                          options["mergesTwins"].is_true()}));
}

Value outline(Value value, Value listed_value) {
  const Character character = read_character(value);
  check_character(character);
  const Outline made = outline_of(character, read_array<int32_t>(listed_value));
  const Value result = new_mesh(made.points);
  result.set("firstRigid", new_number(static_cast<double>(made.first_rigid)));
  return result;
}

Value new_points(std::span<const float> points) {
  const Eigen::AlignedBox3d box = bounds_of(points);
  return new_object(
      {{"values", new_array(points)}, {"min", new_vec3(box.min())}, {"max", new_vec3(box.max())}});
}

Value primitives(Value value) {
  const Character character = read_character(value);
  check_character(character);
  const SplitCharacter split = split_primitives(character);
  const Value list = new_list();
  for (const Primitive& primitive : split.primitives) {
    const Value sets = new_list();
    for (const InfluenceSet& set : primitive.influences) {
      sets.push(
          new_object({{"joints", new_array(set.joints)}, {"weights", new_array(set.weights)}}));
    }
    const Value morphs = new_list();
    for (const std::vector<float>& offsets : primitive.morphs) morphs.push(new_points(offsets));
    list.push(new_object({{"part", primitive.part},
                          {"material", primitive.material},
                          {"mesh", new_mesh(primitive.mesh)},
                          {"positions", new_points(primitive.mesh.positions)},
                          {"influences", sets},
                          {"morphs", morphs}}));
  }
  return new_object({{"primitives", list}, {"joints", new_array(split.joints)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(character) {
  expose<bind_pose>("bindPose");
  expose<assemble>("assembleCharacter");
  expose<outline>("outlineOf");
  expose<primitives>("splitPrimitives");
}

}  // namespace marrow::js
