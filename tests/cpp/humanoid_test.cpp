#include <algorithm>

#include "base/rotation.h"
#include "humanoid/chains.h"
#include "humanoid/clip_analysis.h"
#include "humanoid/detect.h"
#include "support.h"

namespace marrow {
namespace {

/// A rig at rest, built from the places of its joints.
struct MadeRig {
  Skeleton skeleton;
  Pose rest;
  std::vector<Box3> boxes;

  [[nodiscard]] int32_t find(const std::string& name) const {
    const auto found = std::ranges::find(skeleton.names, name);
    return found == skeleton.names.end() ? kNoJoint
                                         : static_cast<int32_t>(found - skeleton.names.begin());
  }

  /// With `flesh`, it moves a mesh that runs that far.
  void add(const std::string& name, const std::string& parent, const Vec3& place,
           const Vec3& flesh = Vec3::Zero()) {
    const int32_t above = find(parent);
    skeleton.names.push_back(name);
    skeleton.parents.push_back(above);
    skeleton.offsets.push_back(above == kNoJoint ? place : Vec3(place - rest.positions[above]));
    rest.positions.push_back(place);
    rest.rotations.push_back(Quat::Identity());
    boxes.push_back(flesh.isZero() ? Box3()
                                   : Box3(Vec3(flesh.cwiseMin(Vec3::Constant(-0.03))),
                                          Vec3(flesh.cwiseMax(Vec3::Constant(0.03)))));
  }

  void add_limbs(const std::string& prefix, double skin) {
    for (const double x : {1.0, -1.0}) {
      const auto name = [&](const char* part) { return prefix + part + (x > 0 ? ".L" : ".R"); };
      add(name("upper_arm"), "chest", {0.2 * x, 1.45, 0}, skin * Vec3(0.28 * x, 0, 0));
      add(name("forearm"), name("upper_arm"), {0.48 * x, 1.45, 0}, skin * Vec3(0.26 * x, 0, 0));
      add(name("hand"), name("forearm"), {0.74 * x, 1.45, 0}, skin * Vec3(0.15 * x, 0, 0));
      add(name("thigh"), "hips", {0.1 * x, 0.92, 0}, skin * Vec3(0, -0.42, 0));
      add(name("shin"), name("thigh"), {0.1 * x, 0.5, 0.01}, skin * Vec3(0, -0.42, 0));
      add(name("foot"), name("shin"), {0.1 * x, 0.08, 0}, skin * Vec3(0, -0.08, 0.13));
      add(name("toe"), name("foot"), {0.1 * x, 0.02, 0.13}, skin * Vec3(0, 0, 0.07));
    }
  }

  [[nodiscard]] Figure figure() const { return {skeleton, rest, {rest}, boxes}; }

  HumanoidSearch detect(Warnings& warnings) const {
    Figure whole = figure();
    return detect_humanoid(whole, {}, "character", warnings);
  }
};

MadeRig person(int unskinned_copies = 0) {
  MadeRig rig;
  rig.add("hips", "", {0, 0.95, 0}, {0.1, 0.2, 0.1});
  rig.add("chest", "hips", {0, 1.2, 0}, {0, 0.3, 0});
  rig.add("head", "chest", {0, 1.58, 0}, {0, 0.2, 0});
  for (int i = 0; i < unskinned_copies; ++i) rig.add_limbs(join({"copy", i, "_"}), 0);
  rig.add_limbs("", 1);
  return rig;
}

/// Two seconds in one pose, in which the hips are turned by `turn` and are at `place(seconds)`.
template <class Place>
Clip gliding(const Quat& turn, Place place) {
  Clip clip{.skeleton = person().skeleton, .frame_count = 60, .frame_time = 1.0 / 30};
  clip.translated_joints = {0};
  clip.rotations.assign(clip.frame_count * clip.skeleton.size(), Quat::Identity());
  for (size_t f = 0; f < clip.frame_count; ++f) {
    clip.rotations[f * clip.skeleton.size()] = turn;
    clip.translations.push_back(place(static_cast<double>(f) * clip.frame_time));
  }
  return clip;
}

JointName read_one(const std::string& name) { return read_names(std::array{name})[0]; }

TEST(Names, TellALimbsJointsInEveryCommonSpelling) {
  for (const char* name :
       {"mixamorig:LeftForeArm", "lowerarm_l", "DEF-forearm.L", "lradius", "左ひじ"})
    EXPECT_EQ(read_one(name).limb[kArm][kLower], kPlainName) << name;
  EXPECT_LT(read_one("LeftLeg").limb[kLeg][kLower], kPlainName);
  EXPECT_EQ(read_one("LeftHandIndex1").limb[kArm][kEnd], 0);
  EXPECT_TRUE(read_one("ik_foot_l").is_control);
  EXPECT_FALSE(read_one("Spike").is_control);
  EXPECT_TRUE(read_one("calf_twist_01_r").is_helper);
}

TEST(Names, TellSidesOnlyByADifference) {
  EXPECT_EQ(side_by_names(read_one("thigh_l"), read_one("thigh_r")), 1);
  EXPECT_EQ(side_by_names(read_one("右足"), read_one("左足")), -1);
  EXPECT_EQ(side_by_names(read_one("左足"), read_one("左ひざ")), 0);
}

TEST(Detection, TakesTheSkinnedLimbsAmongAnyNumberOfCopies) {
  const MadeRig rig = person(30);
  Warnings warnings;
  const HumanoidSearch search = rig.detect(warnings);
  const Humanoid& body = search.require("character");
  EXPECT_EQ(body.sides[0].lower_arm, rig.find("forearm.L"));
  EXPECT_EQ(body.sides[1].toes, rig.find("toe.R"));
  EXPECT_EQ(search.certainty.reasons[kHeadRole], kByName | kByShape | kBySkin);
  EXPECT_TRUE(warnings.empty());
}

TEST(Detection, RanksATrueLimbFirst) {
  const MadeRig rig = person();
  const std::array<int32_t, 3> joints = likely_chains(rig.figure(), {}, true).at(0).joints;
  EXPECT_EQ(rig.skeleton.names[joints[kUpper]].substr(0, 5), "thigh");
  EXPECT_EQ(rig.skeleton.names[joints[kEnd]].substr(0, 4), "foot");
}

TEST(Detection, FindsANamelessFootThatHangsFromTheHips) {
  MadeRig rig = person();
  rig.skeleton.parents[rig.find("foot.L")] = rig.skeleton.parents[rig.find("foot.R")] = 0;
  rig.boxes[0] = Box3();
  const int32_t foot = rig.find("foot.L");
  std::ranges::fill(rig.skeleton.names, "");
  Warnings warnings;
  EXPECT_EQ(rig.detect(warnings).require("character").sides[0].foot, foot);
}

TEST(Detection, ListsWhatIsMissing) {
  MadeRig rig;
  rig.add("hips", "", {0, 1, 0});
  Warnings warnings;
  EXPECT_FAILURE(rig.detect(warnings).require("character"),
                 "not-humanoid: the character's skeleton is not humanoid: it has no leftUpperArm");
}

TEST(Space, ASwimmerKeepsTheRestPosesUpAxisAndItsHeight) {
  const ClipAnalysis found = analyse(
      gliding(rotation_about(Vec3::UnitX(), 90), [](double t) { return Vec3(0, 1, 2 + t); }), {});
  EXPECT_EQ(found.up, Vec3::UnitY());
  EXPECT_EQ(found.floor_height, 0);
  EXPECT_TRUE(found.warnings.empty());
}

TEST(Space, FeetOnAnotherPlaneChangeTheUpAxisAndSaySo) {
  const ClipAnalysis found = analyse(
      gliding(rotation_about(Vec3::UnitX(), 90), [](double) { return Vec3(0, 0, 0.95); }), {});
  EXPECT_EQ(found.up, Vec3::UnitZ());
  EXPECT_STREQ(found.warnings.at(0).code, "up-axis-changed");
}

TEST(Space, AHoverIsGroundedButAHangIsNot) {
  const auto floor_under = [](double lift) {
    return analyse(gliding(Quat::Identity(), [&](double) { return Vec3(0, 0.95 + lift, 0); }), {})
        .floor_height;
  };
  EXPECT_NEAR(floor_under(0.15), 0.17, 1e-6);
  EXPECT_EQ(floor_under(0.5), 0);
}

}  // namespace
}  // namespace marrow
