#include "body/body_model.h"
#include "cozyclay/rig_archive.h"
#include "cozyclay/take_survey.h"
#include "fuzz.h"
#include "seed_parts.h"

namespace marrow::fuzz {
namespace {

/// The walk's bones, with a triangle on them.
Character small_character() {
  const Skeleton skeleton = short_walk(1).skeleton;
  Character character{.bones = {skeleton.names, skeleton.parents},
                      .root_scale = 0.01,
                      .mesh = {.positions = {0, 1, 0, 0.2F, 1, 0, 0, 1.5F, 0.1F},
                               .faces = {0, 1, 2},
                               .influences = 2,
                               .skin_indices = {0, 1, 2, 3, 9, 0},
                               .skin_weights = {0.5F, 0.5F, 0.25F, 0.75F, 1, 0}},
                      .parts = {{"skin", 0, 3, 0, 1}}};
  for (const Vec3& offset : skeleton.offsets) {
    character.bones.rest_locals.push_back(compose({offset}));
  }
  for (const Affine& world : character.bones.rest_worlds(character.root_scale)) {
    character.bind_inverses.push_back(inverse(world));
  }
  return character;
}

Bytes small_smpl(BodySkeleton family, size_t directions) {
  constexpr size_t kVertices = 2;
  std::vector<int32_t> tree = body_skeleton(family).parents;
  const size_t joints = tree.size();
  tree.resize(2 * joints);
  return zipped({{"v_template", varied({kVertices, 3})},
                 {"f", repeated({1, 3}, {0, 1})},
                 {"weights", repeated({kVertices, joints}, {0.5F, 0, 0, 0, 0, 0, 0.25F})},
                 {"J_regressor", varied({joints, kVertices})},
                 {"kintree_table", make_array(tree, {2, joints})},
                 {"shapedirs", varied({kVertices, 3, directions})},
                 {"posedirs", varied({kVertices, 3, (joints - 1) * 9})}});
}

Bytes small_soma() {
  constexpr size_t kNameBytes = 24;
  const Skeleton skeleton = body_skeleton(BodySkeleton::kSoma77);
  NdArray names{{'S', kNameBytes}, {skeleton.size()}};
  for (std::string name : skeleton.names) {
    name.resize(kNameBytes);
    append(names.data, as_byte_view(name));
  }
  return zipped({{"bind_vertices", varied({5, 3})},
                 {"faces", repeated({2, 3}, {0, 1, 2, 3, 4})},
                 {"bind_rig_transform", repeated({skeleton.size(), 4, 4},
                                                 {1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1})},
                 {"lbs_indices", repeated({5, 2}, {0, 7, 76})},
                 {"lbs_weights", repeated({5, 2}, {0.25F, 0.75F})},
                 {"rig_joint_names", names}});
}

}  // namespace

void run_rig(ByteView input) {
  static const Take kTake = [] {
    Take take = short_take(1);
    take.bone_scale.assign(cskel27::kJointCount, 1.1F);
    return take;
  }();
  const Character character = read_rig_archive(input);
  Rig rig(character);
  SupportFinder finder(Mat3::Identity(), {2, 3});
  add_take(finder, rig, kTake, {});
  take_contacts(Box(-Vec3::Ones(), Vec3::Ones()), rig, kTake, {});
  std::vector<simd::Matrix> bones(rig.bone_count());
  rig.pose(frame_of(kTake, 0, Vec3::Zero()), Affine::Identity(), bones);
  rig.skin().pose(rig.palette(bones), true);
  std::vector<float> vertices(character.mesh.positions.size());
  rig.skin().write_positions(0, vertices);
  require(all_finite(vertices), "a rig that was accepted poses to finite vertices");
  rig.skin().write_normals(0, vertices);
  if (crc32_of(input) % 8 != 0) return;  // deflating is slow
  const Bytes written = write_rig_archive(character, {});
  require(attempt([&] { read_rig_archive(written); }), "a rig that we write is one that we read");
}

void run_body(ByteView input) {
  BodyModel body(read_body_file(input));
  body.set_shape(std::vector<float>(body.coefficient_count(), 0.5F), false);
  const size_t frames = std::min<size_t>(2, body.block_frames());
  std::vector<Quat> rotations(frames * body.joint_count(), Quat(0.8, 0.6, 0, 0));
  body.pose(rotations, std::vector<Vec3>(frames, Vec3::UnitY()));
  require(body.vertices(0).size() == body.file().mesh.positions.size() &&
              body.heaviest_joints().size() == body.file().mesh.vertex_count(),
          "a posed body has all its vertices");
  require(all_finite(body.vertices(0)) && all_finite(body.joints(0)) &&
              std::isfinite(body.sole_height()),
          "a body that was accepted poses to finite numbers");
}

Seeds rig_seeds() { return {recompress(write_rig_archive(small_character(), {}), nullptr)}; }

Seeds body_seeds() {
  using enum BodySkeleton;
  return {small_smpl(kSmpl, 4), recompress(small_smpl(kSmplh, 1), deflate_raw),
          small_smpl(kSmplx, 20), small_soma()};
}

}  // namespace marrow::fuzz
