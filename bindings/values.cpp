#include "values.h"

namespace marrow::js {

Clip read_clip(Value clip) {
  Clip result{.skeleton = {read_strings(clip["jointNames"]), read_array<int32_t>(clip["parents"]),
                           read_array<Vec3>(clip["offsets"])},
              .frame_count = count(clip, "frameCount"),
              .frame_time = number(clip, "frameTime"),
              .rotations = read_array<Quat>(clip["rotations"]),
              .translated_joints = read_array<int32_t>(clip["translatedJoints"]),
              .translations = read_array<Vec3>(clip["translations"])};
  const std::vector<Vec3> offsets = read_array<Vec3>(clip["endSiteOffsets"]);
  for (const int32_t parent : read_array<int32_t>(clip["endSiteParents"])) {
    result.skeleton.end_sites.push_back({parent, offsets.at(result.skeleton.end_sites.size())});
  }
  check_and_normalise(result);
  return result;
}

Value new_clip(const Clip& clip) {
  std::vector<int32_t> site_parents;
  std::vector<Vec3> site_offsets;
  for (const EndSite& site : clip.skeleton.end_sites) {
    site_parents.push_back(site.parent);
    site_offsets.push_back(site.offset);
  }
  return new_object({{"jointNames", new_strings(clip.skeleton.names)},
                     {"parents", new_array(clip.skeleton.parents)},
                     {"offsets", new_array(clip.skeleton.offsets)},
                     {"endSiteParents", new_array(site_parents)},
                     {"endSiteOffsets", new_array(site_offsets)},
                     {"frameCount", clip.frame_count},
                     {"frameTime", clip.frame_time},
                     {"rotations", new_array(clip.rotations)},
                     {"translatedJoints", new_array(clip.translated_joints)},
                     {"translations", new_array(clip.translations)}});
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
  return {read_array<float>(mesh["positions"]),      read_array<float>(mesh["normals"]),
          read_array<uint32_t>(mesh["faces"]),       count(mesh, "influences"),
          read_array<uint32_t>(mesh["skinIndices"]), read_array<float>(mesh["skinWeights"])};
}

Bones read_bones(Value bones) {
  return {read_strings(bones["boneNames"]), read_array<int32_t>(bones["boneParents"]),
          read_matrices(bones["restMatrices"])};
}

Character read_character(Value character) {
  Character result{read_bones(character), number(character, "rootScale"),
                   read_matrices(character["bindInverses"]), read_mesh(character["mesh"])};
  const Value parts = character["parts"];
  for (size_t i = 0; i < length_of(parts); ++i) {
    const Value part = parts.at(i);
    const auto field = [&](const char* key) { return static_cast<uint32_t>(count(part, key)); };
    result.parts.push_back({read_string(part["name"]), field("firstVertex"), field("vertexCount"),
                            field("firstFace"), field("faceCount")});
  }
  const Value tables = character["posing"];
  for (size_t i = 0; i < length_of(tables); ++i) {
    result.posing[read_string(tables.at(i)["name"])] = read_raw_array(tables.at(i)["array"]);
  }
  return result;
}

Value new_character(const Character& character) {
  const SkinnedMesh& mesh = character.mesh;
  const Value parts = new_list();
  for (const MeshPart& part : character.parts) {
    parts.push(new_object({{"name", new_string(part.name)},
                           {"firstVertex", part.first_vertex},
                           {"vertexCount", part.vertex_count},
                           {"firstFace", part.first_face},
                           {"faceCount", part.face_count}}));
  }
  const Value tables = new_list();
  for (const auto& [name, array] : character.posing) {
    tables.push(new_object({{"name", new_string(name)}, {"array", new_raw_array(array)}}));
  }
  return new_object({{"boneNames", new_strings(character.bones.names)},
                     {"boneParents", new_array(character.bones.parents)},
                     {"restMatrices", new_matrices(character.bones.rest_locals)},
                     {"rootScale", character.root_scale},
                     {"bindInverses", new_matrices(character.bind_inverses)},
                     {"mesh", new_object({{"positions", new_array(mesh.positions)},
                                          {"normals", new_array(mesh.normals)},
                                          {"faces", new_array(mesh.faces)},
                                          {"influences", mesh.influences},
                                          {"skinIndices", new_array(mesh.skin_indices)},
                                          {"skinWeights", new_array(mesh.skin_weights)}})},
                     {"parts", parts},
                     {"posing", tables}});
}

}  // namespace marrow::js
