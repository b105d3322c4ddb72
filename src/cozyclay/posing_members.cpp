#include "cozyclay/posing_members.h"

#include <utility>

#include "base/error.h"
#include "cozyclay/matrix_members.h"
#include "formats/member_reader.h"

namespace marrow {
namespace {

using cskel27::kJointCount;

/// Calls `visit(member name, rows, field)` for each table with a row for each joint or leaf.
template <class Joints, class Leaves, class Visit>
void for_each_table(Joints joints, Leaves leaves, Visit visit) {
  visit("prep_bone", joints, &PosedJoint::bone);
  visit("cskel27_parents", joints, &PosedJoint::parent);
  visit("prep_chain_parent", joints, &PosedJoint::chain_parent);
  visit("hierarchy_preserved", joints, &PosedJoint::rotation_only);
  visit("girdle_joints", joints, &PosedJoint::girdle);
  visit("cskel27_neutral", joints, &PosedJoint::neutral);
  visit("prep_offsets", joints, &PosedJoint::offset);
  visit("prep_bind_pos", joints, &PosedJoint::bind_position);
  visit("prep_bind_quat", joints, &PosedJoint::bind_rotation);
  visit("prep_bind_scale", joints, &PosedJoint::bind_scale);
  visit("prep_bind_local_pos", joints, &PosedJoint::bind_local_position);
  visit("prep_parent_bind_world", joints, &PosedJoint::parent_bind_world);
  visit("prep_chain_rel", joints, &PosedJoint::chain_relative);
  visit("prep_canonical_bone_length", joints, &PosedJoint::canonical_length);
  visit("prep_rig_bone_length", joints, &PosedJoint::rig_length);
  visit("prep_stretched_leaf_local_pos", leaves, &StretchedLeaf::local_position);
  visit("prep_stretched_leaf_local_quat", leaves, &StretchedLeaf::local_rotation);
}

void check_indices(const CozyClayPosing& posing, size_t bone_count) {
  const auto is_bone = [&](int32_t bone) { return bone >= 0 && std::cmp_less(bone, bone_count); };
  for (int32_t j = 0; j < std::ssize(posing.joints); ++j) {
    const PosedJoint& joint = posing.joints[j];
    if (j == 0 ? joint.parent != kNoJoint : joint.parent < 0 || joint.parent >= j) {
      fail("bad-rig", {"cskel27_parents[", j, "] is ", joint.parent, ", not an earlier joint."});
    }
    if (joint.bone != kNoJoint && !is_bone(joint.bone)) {
      fail("bad-rig", {"prep_bone[", j, "] is ", joint.bone, ", which is no bone."});
    }
    const int32_t above = joint.chain_parent;
    if (above != kNoJoint && (above < 0 || above >= j || joint.bone == kNoJoint ||
                              posing.joints[above].bone == kNoJoint)) {
      fail("bad-rig", {"prep_chain_parent[", j, "] is ", above, ", not an earlier driven joint."});
    }
  }
  for (const StretchedLeaf& leaf : posing.leaves()) {
    if (!is_bone(leaf.bone) || leaf.joint < 0 || std::cmp_greater_equal(leaf.joint, kJointCount)) {
      fail("bad-rig", {"prep_stretched_leaves pairs bone ", leaf.bone, " with joint ", leaf.joint,
                       "; one of them does not exist."});
    }
  }
}

CozyClayPosing read_posing(const Members& members, size_t bone_count) {
  const MemberReader reader(members, "bad-rig");
  CozyClayPosing posing;
  posing.scale = reader.scalar("prep_scale");
  posing.neutral_min_y = reader.scalar("ardy_neutral_min_y");
  const auto pairs = reader.integers("prep_stretched_leaves", {MemberReader::kAny, 2});
  posing.leaf_count = pairs.size() / 2;
  if (posing.leaf_count > kJointCount) {
    fail("bad-rig", {"prep_stretched_leaves has ", posing.leaf_count, " rows, more than 27."});
  }
  for (size_t i = 0; i < posing.leaf_count; ++i) {
    posing.leaf_slots[i] = {.bone = pairs[i * 2], .joint = pairs[i * 2 + 1]};
  }
  for_each_table(std::span(posing.joints), std::span(posing.leaf_slots).first(posing.leaf_count),
                 [&]<class Row, class Value>(const char* name, auto rows, Value Row::* field) {
                   const auto values = read_rows<Value>(reader, name, rows.size());
                   for (size_t i = 0; i < rows.size(); ++i) rows[i].*field = values[i];
                 });
  check_indices(posing, bone_count);
  return posing;
}

}  // namespace

CozyClayPosing posing_of(const Character& character) {
  return character.posing.empty() ? derive_posing(character.bones)
                                  : read_posing(character.posing, character.bones.size());
}

Members posing_members(const CozyClayPosing& posing) {
  Members members;
  members["prep_scale"] = make_rows<double>({posing.scale});
  members["ardy_neutral_min_y"] = make_rows<double>({posing.neutral_min_y});
  std::vector<int32_t> pairs;
  for (const StretchedLeaf& leaf : posing.leaves())
    pairs.insert(pairs.end(), {leaf.bone, leaf.joint});
  members["prep_stretched_leaves"] = make_array(pairs, {posing.leaf_count, 2});
  for_each_table(std::span(posing.joints), posing.leaves(),
                 [&]<class Row, class Value>(const char* name, auto rows, Value Row::* field) {
                   std::vector<Value> values;
                   for (const Row& row : rows) values.push_back(row.*field);
                   members[name] = make_rows(values);
                 });
  return members;
}

}  // namespace marrow
