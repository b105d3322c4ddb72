#include "ik/fly/mesh_archive.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/member_reader.h"
#include "formats/npz.h"

namespace marrow::fly {
namespace {

constexpr const char* kBadPack = "bad-pack";
constexpr size_t kAnySize = MemberReader::kAny;

/// Whole numbers from `least` up to but not including `end`.
template <class Index>
std::vector<Index> read_indices(const MemberReader& reader, std::string_view name,
                                const Shape& shape, int32_t least, size_t end) {
  const std::vector<int32_t> values = reader.integers(name, shape);
  for (const int32_t value : values) {
    if (value >= least && std::cmp_less(value, end)) continue;
    fail(kBadPack, {"the member ", name, " holds ", value, "; its values go from ", least, " to ",
                    static_cast<double>(end) - 1, "."});
  }
  return {values.begin(), values.end()};
}

size_t rows_of(const MemberReader& reader, std::string_view name, const Shape& shape,
               size_t limit) {
  const size_t rows = reader.array(name, shape).shape[0];
  check_limit(rows, limit, join({"the length of ", name}));
  return rows;
}

/// A point that the model does not have may be NaN.
std::vector<Vec3> read_rest_points(const MemberReader& reader) {
  std::vector<Vec3> points(rows_of(reader, "kp_neutral", {kAnySize, 3}, limits::kJoints));
  const std::vector<double> numbers = reader.array("kp_neutral", {kAnySize, 3}).values<double>();
  for (size_t i = 0; i < points.size(); ++i) points[i] = load_vec3(&numbers[i * 3]);
  return points;
}

std::vector<Slot> read_slots(const MemberReader& reader, size_t points) {
  std::vector<Slot> slots(rows_of(reader, "slot_prox", {kAnySize}, limits::kJoints));
  const auto fill = [&](std::string_view name, int32_t Slot::* field, size_t end) {
    if (!reader.has(name)) return;
    const auto values = read_indices<int32_t>(reader, name, {slots.size()}, -1, end);
    for (size_t i = 0; i < slots.size(); ++i) slots[i].*field = values[i];
  };
  fill("slot_prox", &Slot::from_point, points);
  fill("slot_dist", &Slot::to_point, points);
  fill("slot_chain", &Slot::chain, INT32_MAX);
  fill("slot_depth", &Slot::depth, INT32_MAX);
  for (size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    if (slot.chain >= 0 ? slot.depth >= 0 : slot.from_point < 0 || slot.to_point >= 0) continue;
    fail(kBadPack,
         {"slot ", i, " has a ",
          slot.chain >= 0 ? "slot_chain but no slot_depth." : "slot_prox but no slot_dist."});
  }
  return slots;
}

}  // namespace

MeshArchive read_mesh_archive(ByteView archive) {
  constexpr std::array<std::string_view, 8> kRequired = {"vertices",   "faces",     "face_rgb",
                                                         "vert_slot",  "slot_prox", "slot_dist",
                                                         "kp_neutral", "anchor_idx"};
  const Members members = read_npz(archive, [](std::string_view) { return true; });
  const MemberReader reader(members, kBadPack);
  reader.require(kRequired, "a model pack's mesh");
  const size_t vertices = rows_of(reader, "vertices", {kAnySize, 3}, limits::kVertices);
  const size_t faces = rows_of(reader, "faces", {kAnySize, 3}, limits::kFaces);
  MeshArchive mesh;
  mesh.vertices = reader.floats("vertices", {vertices, 3});
  mesh.faces = read_indices<uint32_t>(reader, "faces", {faces, 3}, 0, vertices);
  mesh.face_colours = read_indices<uint8_t>(reader, "face_rgb", {faces, 3}, 0, 256);
  mesh.rest_points = read_rest_points(reader);
  mesh.slots = read_slots(reader, mesh.rest_points.size());
  mesh.vertex_slots = read_indices<uint32_t>(reader, "vert_slot", {vertices}, 0, mesh.slots.size());
  mesh.vertex_parts = reader.has("vert_part") ? reader.integers("vert_part", {vertices})
                                              : std::vector<int32_t>(vertices);
  mesh.anchor_points =
      read_indices<uint32_t>(reader, "anchor_idx", {kAnySize}, 0, mesh.rest_points.size());
  return mesh;
}

MeshSummary read_mesh_summary(ByteView archive) {
  Members members = read_npz(archive, [](std::string_view name) {
    return name == "kp_neutral" || name == "point_names" || name == "part_names";
  });
  std::vector<Vec3> rest_points = read_rest_points(MemberReader(members, kBadPack));
  std::erase_if(members, [](const auto& member) { return !member.second.dtype.is_string(); });
  return {std::move(rest_points), std::move(members)};
}

}  // namespace marrow::fly
