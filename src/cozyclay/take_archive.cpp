#include "cozyclay/take_archive.h"

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "formats/member_reader.h"
#include "formats/npz.h"

namespace marrow {
namespace {

using cskel27::kJointCount;

constexpr size_t kRequiredMembers = 4;
constexpr std::array<std::string_view, 6> kMembers{
    "local_rot_mats", "root_positions", "posed_joints", "fps", "person_scale", "bone_scale"};

void check_studio_layout(const std::string& name, const NpyHeader& header, Dtype dtype,
                         Warnings& warnings) {
  const bool is_fps = name == "fps";
  const bool type_fits = is_fps ? dtype.is_integer() : name == "person_scale" || dtype == kFloat32;
  if (type_fits && !header.layout.fortran_order) return;
  warnings.push_back(
      {"not-studio-layout",
       join({"the member ", name, " is ", type_fits ? "in Fortran order" : dtype.name(),
             "; CozyClay needs ", is_fps ? "an integer" : "float32 in C order",
             ". Writing the take again mends that."})});
}

Members read_members(ByteView archive, Warnings& warnings) {
  check_limit(archive.size(), limits::kTakeBytes, "the take's size in bytes");
  const auto wanted = [](std::string_view name) { return std::ranges::count(kMembers, name) > 0; };
  Members members;
  for_each_member(archive, wanted, [&](NpzMember member) {
    if (!member.array) {
      fail("bad-motion", {"the member ", member.name, " holds Python objects; it needs numbers."});
    }
    check_studio_layout(member.name, member.header, member.array->dtype, warnings);
    members[member.name] = std::move(*member.array);
  });
  return members;
}

}  // namespace

Take read_take(ByteView archive, Warnings& warnings) {
  const Members members = read_members(archive, warnings);
  const MemberReader reader(members, "bad-motion");
  reader.require(std::span(kMembers).first(kRequiredMembers), "a CozyClay take");
  Take take;
  take.frames = reader.array("local_rot_mats", {MemberReader::kAny, kJointCount, 3, 3}).shape[0];
  take.fps = reader.scalar("fps");
  check_take_timing(take.frames, take.fps);
  take.rot_mats = reader.floats("local_rot_mats", {take.frames, kJointCount, 3, 3});
  take.root_pos = reader.floats("root_positions", {take.frames, 3});
  take.posed_joints = reader.floats("posed_joints", {take.frames, kJointCount, 3});
  if (reader.has("person_scale")) take.person_scale = reader.scalar("person_scale");
  if (reader.has("bone_scale")) {
    take.bone_scale = MemberReader(members, "bad-bone-scale").floats("bone_scale", {kJointCount});
  }
  check_take(take);
  return take;
}

Bytes write_take(const Take& take) {
  check_take(take);
  ZipWriter writer({});
  add_member(writer, "local_rot_mats", make_array(take.rot_mats, {take.frames, kJointCount, 3, 3}));
  add_member(writer, "root_positions", make_array(take.root_pos, {take.frames, 3}));
  add_member(writer, "posed_joints", make_array(take.posed_joints, {take.frames, kJointCount, 3}));
  add_member(writer, "fps", make_array(std::array{static_cast<int32_t>(take.fps)}, {}));
  // CozyClay leaves out scales that say nothing.
  if (take.person_scale != 1) {
    add_member(writer, "person_scale",
               make_array(std::array{static_cast<float>(take.person_scale)}, {}));
  }
  if (std::ranges::any_of(take.bone_scale, [](float factor) { return factor != 1; })) {
    add_member(writer, "bone_scale", make_array(take.bone_scale, {kJointCount}));
  }
  return std::move(writer).finish();
}

}  // namespace marrow
