#include "import/smpl_keys.h"

#include <algorithm>
#include <array>

#include "base/rotation.h"
#include "formats/member_reader.h"
#include "import/posed_clip.h"
#include "model/body_skeletons.h"

namespace marrow {
namespace {

/// GVHMR keeps its parameters in a dictionary of this name, which flattens to a prefix.
constexpr std::string_view kWorldPrefix = "smpl_params_global";

struct Alias {
  std::string_view amass;
  std::string_view first;
  std::string_view second;  // the right side's, where AMASS has both in one
  size_t joints;            // in each, if it has a second
};
constexpr std::array<Alias, 9> kAliases{
    {{"trans", "trans_world"},
     {"trans", "transl"},
     {"poses", "pose_world"},
     {"poses", "pose"},
     {"root_orient", "global_orient"},
     {"pose_body", "body_pose"},
     {"pose_jaw", "jaw_pose"},
     {"pose_hand", "left_hand_pose", "right_hand_pose", kSmplFingerJoints / 2},
     {"pose_eye", "leye_pose", "reye_pose", 1}}};

/// As frames x numbers, with any matrices turned into axis-angle.
NdArray flat_rows(const Members& members, std::string_view name) {
  Shape shape = members.find(name)->second.shape;
  std::vector<float> values = MemberReader(members, "bad-motion").floats(name, shape);
  const size_t rank = shape.size();
  const size_t frames = rank < 2 ? 1 : shape[0];
  if (values.empty()) fail("bad-motion", {"the member ", name, " has no frames."});
  if (rank > 2 && shape[rank - 1] == 3 && shape[rank - 2] == 3) {
    const std::vector<Quat> turns = rotations_from_matrices(
        values, std::max<size_t>(values.size() / 9 / frames, 1), name, "bad-motion");
    values.resize(turns.size() * 3);
    for (size_t i = 0; i < turns.size(); ++i)
      store_vec3(vector_from_rotation(turns[i]), &values[i * 3]);
  }
  return make_array(values, {frames, values.size() / frames});
}

NdArray side_by_side(const NdArray& left, const NdArray& right) {
  const size_t row = left.data.size() / left.shape[0];
  NdArray both{left.dtype, {left.shape[0], 2 * left.shape[1]}};
  for (size_t at = 0; at < left.data.size(); at += row) {
    for (const NdArray* side : {&left, &right})
      append(both.data, std::span(side->data).subspan(at, row));
  }
  return both;
}

void take_alias(const Alias& alias, Members& members, Warnings& warnings) {
  const bool wins = alias.first.ends_with("_world") && members.contains("pose_world");
  if (!members.contains(alias.first) || (members.contains(alias.amass) && !wins)) return;
  NdArray rows = flat_rows(members, alias.first);
  if (!alias.second.empty()) {
    if (!members.contains(alias.second)) return;
    const NdArray right = flat_rows(members, alias.second);
    if (rows.shape != right.shape || rows.shape[1] != alias.joints * 3) {
      warnings.push_back(
          {"joints-ignored",
           join({alias.first, " and ", alias.second, " are left out, since they are not ",
                 alias.joints * 3, " numbers a frame. Save them with use_pca=False."})});
      return;
    }
    rows = side_by_side(rows, right);
  }
  members[std::string(alias.amass)] = std::move(rows);
}

}  // namespace

bool is_other_smpl_key(std::string_view name) {
  return name.starts_with(kWorldPrefix) || std::ranges::any_of(kAliases, [&](const Alias& alias) {
           return name == alias.first || name == alias.second;
         });
}

void use_amass_keys(Members& members, Warnings& warnings) {
  Members world;
  for (const auto& [name, array] : members) {
    if (name.starts_with(kWorldPrefix) && name.size() > kWorldPrefix.size())
      world[name.substr(kWorldPrefix.size() + 1)] = array;
  }
  for (auto& [name, array] : world) members[name] = std::move(array);
  if (members.contains("poses") || members.contains("pose_body")) {
    if (!members.contains("trans")) take_alias(kAliases[1], members, warnings);
    return;
  }
  // By itself, "pose" may as well be positions.
  if (!members.contains("trans") && !members.contains("betas")) members.erase("pose");
  for (const Alias& alias : kAliases) take_alias(alias, members, warnings);
  const auto pose = members.find(members.contains("poses") ? "poses" : "pose_body");
  if (pose == members.end()) return;
  const size_t frames = pose->second.shape[0];
  const NdArray zeros = make_array(std::vector<float>(frames * 3), {frames, 3});
  members.try_emplace("root_orient", zeros);
  if (members.try_emplace("trans", zeros).second)
    warnings.push_back({"no-travel", "there is no transl, so the hips stay in one place."});
}

Members members_of_motion_x(const NdArray& rows) {
  struct Columns {
    const char* member;
    size_t first, end;
  };
  constexpr size_t kWidth = 322;
  // Between the expression and the translation are 100 numbers of the face's shape.
  constexpr std::array<Columns, 7> kColumns{{{"root_orient", 0, 3},
                                             {"pose_body", 3, 66},
                                             {"pose_hand", 66, 156},
                                             {"pose_jaw", 156, 159},
                                             {"expression", 159, 209},
                                             {"trans", 309, 312},
                                             {"betas", 312, kWidth}}};
  if (rows.shape.size() != 2 || rows.shape[1] != kWidth) {
    fail("unknown-motion", {"this array has shape ", shape_text(rows.shape),
                            "; Motion-X's parameters are (frames, 322)."});
  }
  const size_t size = rows.dtype.size;
  Members members;
  for (const auto& [name, first, end] : kColumns) {
    NdArray& part = members[name] = {rows.dtype, {rows.shape[0], end - first}};
    for (size_t f = 0; f < rows.shape[0]; ++f)
      append(part.data,
             std::span(rows.data).subspan((f * kWidth + first) * size, (end - first) * size));
  }
  return members;
}

}  // namespace marrow
