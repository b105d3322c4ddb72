#include "play/animator.h"
#include "play/bake.h"
#include "play/pose_matrices.h"
#include "support.h"

namespace marrow {
namespace {

Hierarchy random_tree(Random& random, size_t size) {
  Hierarchy nodes{{}, LocalPose(size)};
  for (size_t node = 0; node < size; ++node) {
    nodes.parents.push_back(static_cast<int32_t>(random.below(node + 1)) - 1);
    nodes.rest.set(node, {random.vector(), random.rotation(), Vec3::Ones() + random.vector(0.3)});
  }
  return nodes;
}

KeyTrack rotation_track(uint32_t node, std::vector<float> times, const std::vector<Quat>& keys) {
  KeyTrack track{"turn", node, Channel::kRotation, false, std::move(times)};
  for (const Quat& key : keys) {
    for (const double value : key.coeffs()) track.values.push_back(static_cast<float>(value));
  }
  return track;
}

void expect_matrix(const simd::Matrix& actual, const Affine& expected) {
  const std::array columns{actual.x, actual.y, actual.z, actual.origin};
  for (int column = 0; column < 4; ++column) {
    EXPECT_LT((to_vec3(columns[column]) - expected.matrix().col(column)).norm(), 1e-5);
    EXPECT_EQ(columns[column][3], column == 3 ? 1 : 0);
  }
}

TEST(PreparedClip, SlerpsAsEigenDoesAtEveryAngle) {
  Random random(1);
  const Hierarchy nodes = random_tree(random, 7);
  for (const double radians : {0.0, 1e-3, 0.1, 0.7, 2.0, 3.1, 5.0}) {
    std::vector<KeyTrack> tracks;
    std::vector<std::pair<Quat, Quat>> ends;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      const Quat from = random.rotation();
      const Quat to = from * Eigen::AngleAxisd(radians, random.vector().normalized());
      ends.emplace_back(from, to);
      tracks.push_back(rotation_track(node, {0, 1, 3}, {random.rotation(), from, to}));
    }
    const PreparedClip clip(tracks, 3, nodes);
    LocalPose pose = nodes.rest;
    for (const double t : {0.0, 0.13, 0.5, 0.96, 1.0, 2.0}) {
      clip.sample(1 + 2 * t, pose);
      for (size_t node = 0; node < nodes.size(); ++node) {
        const Quat expected = ends[node].first.slerp(std::min(t, 1.0), ends[node].second);
        EXPECT_LT(pose.trs(node).rotation.angularDistance(expected), 1e-6) << radians;
        EXPECT_NEAR(pose.trs(node).rotation.norm(), 1, 1e-6);
      }
    }
  }
}

TEST(PreparedClip, HoldsItsEndsAndJumpsAtRepeatedTimes) {
  const Hierarchy nodes{{kNoJoint}, LocalPose(1)};
  const std::vector<KeyTrack> tracks{{"move",
                                      0,
                                      Channel::kTranslation,
                                      false,
                                      {1, 2, 2, 3},
                                      {1, 0, 0, 2, 0, 0, 7, 0, 0, 9, 0, 0}}};
  const Clip clip = bake_clip(tracks, nodes, {{"node"}, {kNoJoint}, {Vec3::Zero()}}, 3.5, 2).clip;
  const std::array expected{1.0, 1.0, 1.0, 1.5, 7.0, 8.0, 9.0, 9.0};
  for (size_t f = 0; f < expected.size(); ++f) EXPECT_EQ(clip.translations[f].x(), expected[f]);
}

TEST(PreparedClip, RefusesBrokenTracks) {
  const Hierarchy nodes{{kNoJoint}, LocalPose(1)};
  const auto prepare = [&](const KeyTrack& track) { return PreparedClip({&track, 1}, 1, nodes); };
  const Quat one = Quat::Identity();
  EXPECT_FAILURE(prepare(rotation_track(0, {}, {})), "at least one key");
  EXPECT_FAILURE(prepare(rotation_track(0, {1, 0}, {one, one})), "out of order");
  EXPECT_FAILURE(prepare(rotation_track(0, {0}, {Quat(0, 0, 0, 0)})), "zero quaternion");
  EXPECT_FAILURE(prepare(rotation_track(1, {0}, {one})), "no node");
}

TEST(PoseMatrices, MatchPlainProducts) {
  Random random(2);
  const Hierarchy nodes = random_tree(random, 13);
  const Affine placement = compose({random.vector(), random.rotation()});
  std::vector<simd::Matrix> worlds(nodes.size());
  world_matrices(nodes.rest, nodes.parents, to_simd(placement), worlds);

  std::vector<Affine> expected;
  const Affine bind = compose({random.vector(), random.rotation()});
  const simd::Matrix bind_matrix = to_simd(bind);
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    const int32_t parent = nodes.parents[node];
    expected.push_back((parent < 0 ? placement : expected[parent]) * compose(nodes.rest.trs(node)));
    expect_matrix(worlds[node], expected[node]);
    simd::Matrix skinning{};
    skinning_matrices(worlds, {&node, 1}, {&bind_matrix, 1}, {&skinning, 1});
    expect_matrix(skinning, expected[node] * bind);
  }
}

TEST(Animator, FourQuarterTurnsWalkASquare) {
  const auto armature = std::make_shared<Armature>(Hierarchy{{kNoJoint, 0}, LocalPose(2)});
  Animator player(armature);
  const Quat quarter(Eigen::AngleAxisd(std::numbers::pi / 2, Vec3::UnitY()));
  const std::vector<KeyTrack> tracks{
      {"move", 1, Channel::kTranslation, false, {0, 1}, {5, 1, 0, 5, 1, 2}},
      rotation_track(1, {0, 1}, {Quat::Identity(), quarter})};
  Action action;
  action.clips.push_back({Playhead(std::make_shared<BoundClip>(armature, tracks, 1, false),
                                   Loop::kRepeat, RootMotion::kTravelAndTurn, INFINITY)});
  player.add_layer(0, 1, {}).play(std::move(action), 0, Sync::kNever);
  Eigen::Matrix4d place = Eigen::Matrix4d::Identity();
  for (const Vec3& corner : {Vec3(0, 0, 2), Vec3(2, 0, 2), Vec3(2, 0, 0), Vec3(0, 0, 0)}) {
    for (const double seconds : {0.25, 0.75}) player.advance(0, seconds).stride.move(place);
    player.blend(0);
    EXPECT_LT((place.col(3).head<3>() - corner).norm(), 1e-5);
    EXPECT_LT((player.pose().trs(1).translation - Vec3::UnitY()).norm(), 1e-6);
  }
}

}  // namespace
}  // namespace marrow
