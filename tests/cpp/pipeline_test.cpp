#include <map>

#include "cozyclay/rig_archive.h"
#include "cozyclay/take_edits.h"
#include "cozyclay/take_survey.h"
#include "cozyclay/to_take.h"
#include "edit/retime.h"
#include "mannequin/mannequin.h"
#include "support.h"

namespace marrow {
namespace {

const Character& built_in_body() {
  static const Character kBody = mannequin();
  return kBody;
}

Take walk_as_take(const Clip& clip, Cleanup cleanup) { return clip_to_take(clip, cleanup).take; }

TEST(RootScaling, ASmallerPerformerGivesTheSameTakeAndASmallerScale) {
  Clip small = sample_walk();
  for (Vec3& offset : small.skeleton.offsets) offset *= 0.8;
  for (Vec3& translation : small.translations) translation *= 0.8;
  const Take full = walk_as_take(sample_walk(), Cleanup::kNone);
  const Take scaled = walk_as_take(small, Cleanup::kNone);
  EXPECT_NEAR(full.person_scale, 1, 1e-6);
  EXPECT_NEAR(scaled.person_scale, 0.8, 1e-6);
  for (size_t i = 0; i < full.root_pos.size(); ++i) {
    ASSERT_NEAR(scaled.root_pos[i], full.root_pos[i], 1e-6);
  }
}

TEST(Conversion, AnotherRateCleansUpAlike) {
  for (const Cleanup cleanup : {Cleanup::kFeet, Cleanup::kBody, Cleanup::kVideo}) {
    const Take slow = walk_as_take(sample_walk(), cleanup);
    const Take fast = retime(walk_as_take(retime(sample_walk(), 120), cleanup), 30);
    double total = 0;
    for (size_t i = 0; i < slow.posed_joints.size(); i += 3) {
      total += (load_vec3(&slow.posed_joints[i]) - load_vec3(&fast.posed_joints[i])).norm();
    }
    EXPECT_LT(total * 3 / slow.posed_joints.size(), 0.015);
  }
}

TEST(Conversion, TakesClipsOfOneOrTwoFrames) {
  for (const size_t frames : {1, 2}) {
    Clip clip = sample_walk();
    clip.frame_count = frames;
    clip.rotations.resize(frames * clip.skeleton.size());
    clip.translations.resize(frames);
    for (const Cleanup cleanup :
         {Cleanup::kNone, Cleanup::kFeet, Cleanup::kBody, Cleanup::kVideo}) {
      EXPECT_FAILURE(check_take(walk_as_take(clip, cleanup)), "no error");
    }
  }
}

TEST(SampleWalk, AlwaysHasAFootOnTheFloorAndNoneBelowIt) {
  const Take take = walk_as_take(sample_walk(), Cleanup::kNone);
  for (size_t f = 0; f < take.frames; ++f) {
    const auto height = [&](size_t joint) { return take.posed_joints[(f * 27 + joint) * 3 + 1]; };
    const double ankles = std::min(height(cskel27::kLeftFoot), height(cskel27::kRightFoot));
    const double toes = std::min(height(cskel27::kLeftToeBase), height(cskel27::kRightToeBase));
    EXPECT_NEAR(std::min(ankles - 0.0584749, toes), 0, 0.002) << "frame " << f;
  }
}

TEST(Mannequin, IsClosedAndStandsOnTheFloor) {
  const SkinnedMesh& mesh = built_in_body().mesh;
  std::map<std::pair<uint32_t, uint32_t>, int> edges;
  double volume = 0;
  Box box;
  for (size_t i = 0; i < mesh.faces.size(); i += 3) {
    Mat3 corners;
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = mesh.faces[i + k];
      const uint32_t to = mesh.faces[i + (k + 1) % 3];
      edges[std::minmax(from, to)] += from < to ? 1 : -1;
      corners.col(k) = load_vec3(&mesh.positions[size_t{from} * 3]);
      box.extend(Vec3(corners.col(k)));
    }
    volume += corners.determinant() / 6;
  }
  for (const auto& [edge, balance] : edges) ASSERT_EQ(balance, 0);
  EXPECT_NEAR(volume, 0.072, 0.012);  // a body of about 72 kg
  EXPECT_NEAR(box.min().y(), 0, 0.002);
  EXPECT_NEAR(box.max().y(), 1.86, 0.01);
}

TEST(RigArchive, PosesAsTheCharacterThatWroteIt) {
  Rig original(built_in_body());
  Rig reread(read_rig_archive(write_rig_archive(built_in_body(), {"a", "b"})));
  EXPECT_EQ(reread.posing().driven_count(), kDrivableBones);
  Take take = walk_as_take(sample_walk(), Cleanup::kNone);
  take.bone_scale.assign(cskel27::kJointCount, 1.1F);
  SupportFinder expected(Mat3::Identity(), {2, 3});
  SupportFinder actual = expected;
  add_take(expected, original, take, {});
  add_take(actual, reread, take, {});
  EXPECT_LT((actual.support() - expected.support()).norm(), 1e-5);
}

}  // namespace
}  // namespace marrow
