#include "cozyclay/rig_archive.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/limits.h"
#include "base/statistics.h"
#include "cozyclay/matrix_members.h"
#include "cozyclay/posing_members.h"
#include "cozyclay/rig.h"
#include "formats/deflate.h"
#include "formats/json_nesting.h"
#include "formats/npz.h"
#include "mesh/normals.h"

namespace marrow {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr size_t kInfluences = 4;
constexpr double kWeightTolerance = 1e-5;
constexpr double kBindToleranceMetres = 1e-5;
constexpr size_t kAny = MemberReader::kAny;

constexpr std::array<std::string_view, 9> kBodyMembers{
    "meta_json",   "rig_root_scale",  "vertices",         "faces", "skin_index", "skin_weight",
    "bone_parent", "bone_rest_local", "bone_bind_inverse"};

void check_weight_totals(const SkinnedMesh& mesh) {
  for (size_t v = 0; v < mesh.vertex_count(); ++v) {
    const auto weights = std::span(mesh.skin_weights).subspan(v * mesh.influences, mesh.influences);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (std::abs(total - 1) > kWeightTolerance) {
      fail("bad-skin-weights", {"skin_weight of vertex ", v, " totals ", total, ", not 1."});
    }
  }
}

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

nlohmann::json read_metadata(const MemberReader& reader) {
  check_limit(reader.array("meta_json", {kAny}).count(), limits::kRigMetadataBytes,
              "the length of meta_json");
  const std::vector<char> text = converted<char>(reader.integers("meta_json", {kAny}));
  check_json_nesting({text.data(), text.size()}, "meta_json");
  nlohmann::json meta = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!meta.is_object()) fail("bad-rig", {"the member meta_json does not hold a JSON object."});
  if (meta.contains("version") && meta["version"] != kVersion) {
    fail("bad-rig", {"meta_json gives a version other than 1, which this release cannot read."});
  }
  return meta;
}

std::vector<std::string> read_names(const nlohmann::json& meta, const char* key) {
  std::vector<std::string> names;
  const auto list = meta.find(key);
  if (list == meta.end()) return names;
  for (const nlohmann::json& name : *list) {
    if (!list->is_array() || !name.is_string()) {
      fail("bad-rig", {"meta_json's ", key, " is not a list of strings."});
    }
    names.push_back(name.get<std::string>());
  }
  return names;
}

SkinnedMesh read_mesh(const MemberReader& reader) {
  SkinnedMesh mesh{.positions = reader.floats("vertices", {kAny, 3}), .influences = kInfluences};
  const Shape per_vertex{mesh.vertex_count(), kInfluences};
  mesh.faces = converted<uint32_t>(reader.integers("faces", {kAny, 3}));
  mesh.skin_indices = converted<uint32_t>(reader.integers("skin_index", per_vertex));
  mesh.skin_weights = reader.floats("skin_weight", per_vertex);
  return mesh;
}

std::vector<MeshPart> read_parts(const MemberReader& reader, const nlohmann::json& meta) {
  std::vector<MeshPart> parts;
  if (!reader.has("mesh_ranges")) return parts;
  const auto ranges = converted<uint32_t>(reader.integers("mesh_ranges", {kAny, 4}));
  std::vector<std::string> names = read_names(meta, "meshNames");
  names.resize(ranges.size() / 4);
  for (size_t i = 0; i < ranges.size(); i += 4) {
    parts.push_back({names[i / 4], ranges[i], ranges[i + 1], ranges[i + 2], ranges[i + 3]});
  }
  return parts;
}

/// Tables that are each finite can still hold a scale of zero, or multiply out to an overflow.
void check_posable(const Character& character) {
  Rig rig(
      {character.bones, character.root_scale, character.bind_inverses, {}, {}, character.posing});
  Take still(1, 1);
  for (size_t i = 0; i < still.rot_mats.size(); i += 9)
    store_mat3(Mat3::Identity(), &still.rot_mats[i]);
  const std::vector<float> ones(cskel27::kJointCount, 1);
  std::vector<simd::Matrix> bones(rig.bone_count());
  for (const auto bone_scale : {std::span<const float>(), std::span(ones)}) {
    rig.pose({still.rot_mats.data(), still.posed_joints.data(), bone_scale, Vec3::Zero()},
             Affine::Identity(), bones);
    const Palette palette = rig.palette(bones);
    for (size_t b = 0; b < palette.size(); ++b) {
      const auto numbers = std::bit_cast<std::array<float, 16>>(palette[b]);
      if (first_beyond(numbers, limits::kMagnitude) == numbers.size()) continue;
      fail("bad-rig", {"bone ", quote(character.bones.names[b]),
                       " cannot be posed: a scale above it is zero, or a length is too large."});
    }
  }
}

/// The format has one pose: the mesh is stored as it stands at rest.
void check_bound_at_rest(const Character& character, const std::vector<Affine>& rest_worlds) {
  for (size_t b = 0; b < rest_worlds.size(); ++b) {
    const double gap =
        max_difference(rest_worlds[b] * character.bind_inverses[b], Affine::Identity());
    if (!(gap <= kBindToleranceMetres)) {
      fail("bad-rig-dump", {"bone ", quote(character.bones.names[b]), " rests ", gap,
                            " from its bind pose. Put the character in its bind pose first."});
    }
  }
}

void add_skin_members(const SkinnedMesh& mesh, Members& members) {
  const size_t vertices = mesh.vertex_count();
  std::vector<int32_t> indices(vertices * kInfluences);
  std::vector<float> weights(indices.size());
  for (size_t v = 0; v < vertices; ++v) {
    size_t slot = v * kInfluences;
    for (size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; ++i) {
      if (mesh.skin_weights[i] == 0) continue;
      if (slot == (v + 1) * kInfluences) {
        fail("bad-skin-weights",
             {"vertex ", v, " has more than the 4 influences an archive holds."});
      }
      indices[slot] = static_cast<int32_t>(mesh.skin_indices[i]);
      weights[slot++] = mesh.skin_weights[i];
    }
  }
  members["skin_index"] = make_array(indices, {vertices, kInfluences});
  members["skin_weight"] = make_array(weights, {vertices, kInfluences});
}

NdArray metadata_member(const Character& character, const CozyClayPosing& posing,
                        const RigProvenance& provenance) {
  Json meta{{"version", kVersion},
            {"model", provenance.model},
            {"source", provenance.source},
            {"boneNames", character.bones.names},
            {"meshNames", Json::array()},
            {"cskel27Joints", cskel27::kNames},
            {"hierarchyPreservedJoints", Json::array()},
            {"girdleJoints", Json::array()},
            {"conventions",
             {{"matrices", "row-major, acting on column vectors"},
              {"quaternions", "x, y, z, w"},
              {"units",
               "vertices and world matrices in metres; local and prep values in rig "
               "units, each rig_root_scale metres"}}}};
  for (const MeshPart& part : character.parts) meta["meshNames"].push_back(part.name);
  for (size_t j = 0; j < cskel27::kJointCount; ++j) {
    if (posing.joints[j].rotation_only)
      meta["hierarchyPreservedJoints"].push_back(cskel27::kNames[j]);
    if (posing.joints[j].girdle) meta["girdleJoints"].push_back(cskel27::kNames[j]);
  }
  const std::string text = meta.dump(-1, ' ', false, Json::error_handler_t::replace);
  const ByteView bytes = as_byte_view(text);
  return make_array(std::vector<int32_t>(bytes.begin(), bytes.end()), {bytes.size()});
}

}  // namespace

Character read_rig_archive(ByteView archive) {
  const Members members = read_npz(archive, [](std::string_view) { return true; });
  const MemberReader reader(members, "bad-rig");
  const Members posing_tables = posing_members({});
  std::vector<std::string_view> required(kBodyMembers.begin(), kBodyMembers.end());
  for (const auto& table : posing_tables) required.emplace_back(table.first);
  reader.require(required, "a rig archive");

  const nlohmann::json meta = read_metadata(reader);
  Character character;
  character.bones.names = read_names(meta, "boneNames");
  character.bones.parents = reader.integers("bone_parent", {kAny});
  check_parents(character.bones.parents, "bad-rig");
  const size_t bone_count = character.bones.size();
  character.bones.rest_locals = read_rows<Affine>(reader, "bone_rest_local", bone_count);
  character.bind_inverses = read_rows<Affine>(reader, "bone_bind_inverse", bone_count);
  character.root_scale = reader.scalar("rig_root_scale");
  character.mesh = read_mesh(reader);
  character.parts = read_parts(reader, meta);
  for (const auto& table : posing_tables) character.posing.insert(*members.find(table.first));

  check_character(character);
  check_weight_totals(character.mesh);
  character.posing = posing_members(posing_of(character));
  check_posable(character);
  character.mesh.normals = smooth_normals(character.mesh.positions, character.mesh.faces);
  return character;
}

Bytes write_rig_archive(const Character& character, const RigProvenance& provenance) {
  check_parents(character.bones.parents, "bone-order");
  try {
    check_character(character);
  } catch (const Error& error) {
    if (std::string_view(error.code()) != "bad-rig") throw;
    fail("bad-rig-dump", {error.what()});
  }
  const SkinnedMesh& mesh = character.mesh;
  check_weight_totals(mesh);
  std::vector<Affine> worlds = character.bones.rest_worlds(character.root_scale);
  check_bound_at_rest(character, worlds);

  const CozyClayPosing posing = posing_of(character);
  Members members = posing_members(posing);
  members["meta_json"] = metadata_member(character, posing, provenance);
  members["rig_root_scale"] = make_rows<double>({character.root_scale});
  members["vertices"] = make_array(mesh.positions, {mesh.vertex_count(), 3});
  members["faces"] = make_array(converted<int32_t>(mesh.faces), {mesh.faces.size() / 3, 3});
  add_skin_members(mesh, members);
  std::vector<uint32_t> ranges;
  for (const MeshPart& part : character.parts) {
    ranges.insert(ranges.end(),
                  {part.first_vertex, part.vertex_count, part.first_face, part.face_count});
  }
  members["mesh_ranges"] = make_array(converted<int32_t>(ranges), {character.parts.size(), 4});
  members["bone_parent"] = make_rows(character.bones.parents);
  members["bone_rest_local"] = make_rows(character.bones.rest_locals);
  members["bone_rest_world"] = make_rows(worlds);
  for (Affine& world : worlds) world = inverse(world);
  members["bone_bind_inverse"] = make_rows(worlds);

  ZipWriter writer({.deflate = deflate_raw});
  for (const auto& [name, array] : members) add_member(writer, name, array);
  return std::move(writer).finish();
}

}  // namespace marrow
