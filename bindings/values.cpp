#include "values.h"

#include "model/rest_pose.h"

namespace marrow::js {

Skeleton read_skeleton(Value skeleton, const char* code) {
  Skeleton result{
      read_strings(skeleton["jointNames"]),        read_array<int32_t>(skeleton["parents"]),
      read_array<Vec3>(skeleton["offsets"]),       {},
      read_array<Quat>(skeleton["restRotations"]), read_array<Vec3>(skeleton["restScales"])};
  const std::vector<Vec3> offsets = read_array<Vec3>(skeleton["endSiteOffsets"]);
  for (const int32_t parent : read_array<int32_t>(skeleton["endSiteParents"])) {
    result.end_sites.push_back({parent, offsets.at(result.end_sites.size())});
  }
  check_and_normalise(result, code);
  return result;
}

Value new_skeleton(const Skeleton& skeleton) {
  std::vector<int32_t> site_parents;
  std::vector<Vec3> site_offsets;
  for (const EndSite& site : skeleton.end_sites) {
    site_parents.push_back(site.parent);
    site_offsets.push_back(site.offset);
  }
  return new_object({{"jointNames", new_strings(skeleton.names)},
                     {"parents", new_array(skeleton.parents)},
                     {"offsets", new_array(skeleton.offsets)},
                     {"endSiteParents", new_array(site_parents)},
                     {"endSiteOffsets", new_array(site_offsets)},
                     {"restRotations", new_optional_array(skeleton.rest_rotations)},
                     {"restScales", new_optional_array(skeleton.rest_scales)}});
}

Clip read_clip(Value clip) {
  Clip result{.skeleton = read_skeleton(clip, "bad-argument"),
              .frame_count = count(clip, "frameCount"),
              .frame_time = number(clip, "frameTime"),
              .rotations = read_array<Quat>(clip["rotations"]),
              .translated_joints = read_array<int32_t>(clip["translatedJoints"]),
              .translations = read_array<Vec3>(clip["translations"]),
              .scaled_joints = read_array<int32_t>(clip["scaledJoints"]),
              .scales = read_array<Vec3>(clip["scales"])};
  check_and_normalise(result);
  return result;
}

Clip read_world_clip(Value clip) {
  Clip result = read_clip(clip);
  to_world_axes(result);
  return result;
}

Value new_clip(const Clip& clip) {
  const Value result = new_skeleton(clip.skeleton);
  result.set("frameCount", new_number(static_cast<double>(clip.frame_count)));
  result.set("frameTime", new_number(clip.frame_time));
  result.set("rotations", new_array(clip.rotations));
  result.set("translatedJoints", new_array(clip.translated_joints));
  result.set("translations", new_array(clip.translations));
  if (clip.scales.empty()) return result;
  result.set("scaledJoints", new_array(clip.scaled_joints));
  result.set("scales", new_array(clip.scales));
  return result;
}

std::optional<double> optional_number(Value object, const char* key) {
  if (object[key].is_undefined()) return std::nullopt;
  return number(object, key);
}

Value new_optional_number(const std::optional<double>& value) {
  return value ? new_number(*value) : Value();
}

SourceHints read_hints(Value hints) {
  const auto optional_axis = [](Value axis) {
    return axis.is_undefined() ? std::nullopt : std::optional(read_vec3(axis));
  };
  return {optional_number(hints, "metresPerUnit"), optional_axis(hints["up"]),
          optional_axis(hints["facing"]),          optional_number(hints, "floorHeight"),
          read_array<int32_t>(hints["roles"]),     static_cast<Subject>(count(hints, "origin"))};
}

Target read_target(Value target) {
  Target result = prepare_target(read_bones(target), optional_number(target, "soleHeight"),
                                 read_array<int32_t>(target["roles"]));
  if (!target["outline"].is_undefined()) {
    result.outline = {read_mesh(target["outline"]), count(target["outline"], "firstRigid")};
    check_mesh(result.outline.points, length_of(target["boneNames"]));
  }
  hold_still(result, read_array<int32_t>(target["stillBones"]));
  return result;
}

Take read_take_value(Value take) {
  Take result;
  result.frames = count(take, "frames");
  result.fps = number(take, "fps");
  result.rot_mats = read_array<float>(take["rotMats"]);
  result.root_pos = read_array<float>(take["rootPos"]);
  result.posed_joints = read_array<float>(take["posedJoints"]);
  result.person_scale = number(take, "personScale");
  result.bone_scale = read_array<float>(take["boneScale"]);
  check_finite(result);
  return result;
}

Value new_take(const Take& take) {
  return new_object(
      {{"frames", take.frames},
       {"fps", take.fps},
       {"rotMats", new_array(take.rot_mats)},
       {"rootPos", new_array(take.root_pos)},
       {"posedJoints", new_array(take.posed_joints)},
       {"personScale", take.person_scale},
       {"boneScale", take.bone_scale.empty() ? Value() : new_array(take.bone_scale)}});
}

Placement read_placement(Value placement) {
  return {
      number(placement, "scale"),
      number(placement, "yawDeg"),
      {number(placement, "offsetX"), number(placement, "offsetY"), number(placement, "offsetZ")}};
}

NdArray read_raw_array(Value raw) {
  const std::vector<uint32_t> shape = read_array<uint32_t>(raw["shape"]);
  return {{read_string(raw["kind"]).at(0), count(raw, "itemSize")},
          {shape.begin(), shape.end()},
          read_array<uint8_t>(raw["bytes"])};
}

Value new_raw_array(const NdArray& array) {
  return new_object({{"kind", new_string({&array.dtype.kind, 1})},
                     {"itemSize", array.dtype.size},
                     {"shape", new_array(array.shape)},
                     {"bytes", new_array(array.data)}});
}

SkinnedMesh read_mesh(Value mesh) {
  return {read_array<float>(mesh["positions"]),
          read_array<float>(mesh["normals"]),
          read_array<uint32_t>(mesh["faces"]),
          count(mesh, "influences"),
          read_array<uint32_t>(mesh["skinIndices"]),
          read_array<float>(mesh["skinWeights"]),
          read_array<float>(mesh["uvs"]),
          read_array<float>(mesh["colours"])};
}

Bones read_bones(Value bones) {
  return {read_strings(bones["boneNames"]), read_array<int32_t>(bones["boneParents"]),
          read_matrices(bones["restMatrices"]), read_array<Box3>(bones["boneBoxes"])};
}

Value skeleton_of_bones(Value value) {
  const Bones bones = read_bones(value);
  check_bones(bones);
  return new_skeleton(bones.skeleton());
}

Character read_character(Value character) {
  Character result{read_bones(character), number(character, "rootScale"),
                   read_matrices(character["bindInverses"]), read_mesh(character["mesh"])};
  const Value parts = character["parts"];
  for (size_t i = 0; i < length_of(parts); ++i) {
    const Value part = parts.at(i);
    const auto field = [&](const char* key) { return static_cast<uint32_t>(count(part, key)); };
    result.parts.push_back(
        {read_string(part["name"]), field("firstVertex"), field("vertexCount"), field("firstFace"),
         field("faceCount"),
         static_cast<int32_t>(optional_number(part, "bone").value_or(kNoJoint))});
  }
  result.sole_height = optional_number(character, "soleHeight");
  result.face_materials = read_array<uint32_t>(character["faceMaterials"]);
  const Value tables = character["posing"];
  for (size_t i = 0; i < length_of(tables); ++i) {
    result.posing[read_string(tables.at(i)["name"])] = read_raw_array(tables.at(i)["array"]);
  }
  const Value morphs = character["morphs"];
  for (size_t i = 0; i < length_of(morphs); ++i) {
    const Value morph = morphs.at(i);
    result.morphs.push_back({static_cast<uint32_t>(count(morph, "part")),
                             read_string(morph["name"]), number(morph, "restWeight"),
                             read_array<uint32_t>(morph["vertices"]),
                             read_array<float>(morph["offsets"])});
  }
  return result;
}

Value new_mesh(const SkinnedMesh& mesh) {
  return new_object({{"positions", new_array(mesh.positions)},
                     {"normals", new_array(mesh.normals)},
                     {"faces", new_array(mesh.faces)},
                     {"influences", mesh.influences},
                     {"skinIndices", new_array(mesh.skin_indices)},
                     {"skinWeights", new_array(mesh.skin_weights)},
                     {"uvs", new_optional_array(mesh.uvs)},
                     {"colours", new_optional_array(mesh.colours)}});
}

Value new_character(const Character& character) {
  const Value morphs = new_list();
  for (const BlendShape& shape : character.morphs) {
    morphs.push(new_object({{"part", shape.part},
                            {"name", new_string(shape.name)},
                            {"restWeight", shape.rest_weight},
                            {"vertices", new_array(shape.vertices)},
                            {"offsets", new_array(shape.offsets)}}));
  }
  const Value parts = new_list();
  for (const MeshPart& part : character.parts) {
    parts.push(new_object({{"name", new_string(part.name)},
                           {"firstVertex", part.first_vertex},
                           {"vertexCount", part.vertex_count},
                           {"firstFace", part.first_face},
                           {"faceCount", part.face_count},
                           {"bone", part.bone == kNoJoint ? Value() : new_number(part.bone)}}));
  }
  const Value tables = new_list();
  for (const auto& [name, array] : character.posing) {
    tables.push(new_object({{"name", new_string(name)}, {"array", new_raw_array(array)}}));
  }
  return new_object({{"boneNames", new_strings(character.bones.names)},
                     {"boneParents", new_array(character.bones.parents)},
                     {"restMatrices", new_matrices(character.bones.rest_locals)},
                     {"boneBoxes", new_optional_array(character.bones.boxes)},
                     {"rootScale", character.root_scale},
                     {"bindInverses", new_matrices(character.bind_inverses)},
                     {"mesh", new_mesh(character.mesh)},
                     {"parts", parts},
                     {"morphs", character.morphs.empty() ? Value() : morphs},
                     {"soleHeight", new_optional_number(character.sole_height)},
                     {"faceMaterials", new_optional_array(character.face_materials)},
                     {"posing", tables}});
}

}  // namespace marrow::js
