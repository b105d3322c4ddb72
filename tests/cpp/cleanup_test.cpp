#include <algorithm>
#include <numeric>

#include "base/rotation.h"
#include "cleanup/floor_guard.h"
#include "cleanup/ground_line.h"
#include "cleanup/occlusion.h"
#include "cleanup/one_euro.h"
#include "cleanup/reseat.h"
#include "cleanup/smoothing.h"
#include "cleanup/spins.h"
#include "cleanup/stance.h"
#include "support.h"

namespace marrow {
namespace {

constexpr double kAnkleHeight = 0.06;

Quat yaw(double degrees) { return rotation_about(Vec3::UnitY(), degrees); }

LegPose bent_leg(double x) {
  return {{x, 0.9, 0},  {x, 0.5, 0.12},   {x, kAnkleHeight, 0},
          {x, 0, 0.15}, Quat::Identity(), Quat::Identity()};
}

/// Standing still with the toes on zero, and then raised by `height(seconds)`.
template <class Height>
LowerBody standing(double seconds, double fps, Height height) {
  const auto frames = static_cast<size_t>(seconds * fps);
  LowerBody body{std::vector(frames, Vec3(0, 0.95, 0)),
                 {std::vector(frames, bent_leg(0.1)), std::vector(frames, bent_leg(-0.1))}};
  for (size_t f = 0; f < frames; ++f) body.raise(f, height(static_cast<double>(f) / fps));
  return body;
}

LowerBody standing(double seconds, double fps) {
  return standing(seconds, fps, [](double) { return 0.0; });
}

Flags flags_from(std::string_view pattern) {
  Flags flags;
  for (const char c : pattern) flags.push_back(c == '#');
  return flags;
}

TEST(Tracks, WindowsMatchAPlainLoop) {
  Random random(3);
  for (const size_t frames : {1, 2, 7, 50}) {
    Track track(frames);
    for (double& value : track) value = random.below(9);
    for (const size_t half : {0, 1, 4, 80}) {
      const Track low = moving_minimum(track, half);
      const Track high = moving_maximum(track, half);
      const Track mean = moving_average(track, half);
      for (size_t f = 0; f < frames; ++f) {
        const size_t first = f > half ? f - half : 0;
        const auto window = std::span(track).subspan(first, std::min(frames, f + half + 1) - first);
        EXPECT_EQ(low[f], std::ranges::min(window));
        EXPECT_EQ(high[f], std::ranges::max(window));
        EXPECT_DOUBLE_EQ(mean[f],
                         std::accumulate(window.begin(), window.end(), 0.0) / window.size());
      }
    }
  }
}

TEST(Tracks, FlickerNeitherStartsNorEndsARun) {
  Flags flags = flags_from("..#...###..####...##");
  remove_flicker(flags, 3);
  EXPECT_EQ(flags, flags_from("......#########....."));
}

TEST(Spins, AWindIsReplacedAndThePoseKept) {
  const Quat elbow = rotation_about(Vec3::UnitX(), 40);
  std::vector<std::vector<Quat>> world(3);
  for (const double degrees : {0, 0, 90, 180, 270, 368, 370, 370}) {
    world[0].push_back(yaw(degrees));
    world[2].push_back(yaw(degrees) * elbow);
  }
  EXPECT_EQ(repair_spins(world, 0, 30), 4U);
  for (size_t f = 1; f < 7; ++f) {
    EXPECT_LT(world[0][f].angularDistance(yaw(2.0 * (f - 1))), 1e-6);
    EXPECT_LT(world[2][f].angularDistance(world[0][f] * elbow), 1e-9);
  }
}

TEST(Spins, TheLimitIsASpeedNotAStep) {
  std::vector<std::vector<Quat>> world{{yaw(0), yaw(20), yaw(20), yaw(20)}};
  EXPECT_EQ(repair_spins(world, 0, 30), 0U);
  EXPECT_EQ(repair_spins(world, 0, 60), 1U);
}

TEST(Smoothing, ASpikeSpreadsAndASteadyTurnStays) {
  std::vector<Quat> spike{yaw(0), yaw(0), yaw(20), yaw(0), yaw(0)};
  smooth_rotations(spike, kLegSmoothing, 30);
  EXPECT_NEAR(degrees_between(spike[2], yaw(0)), 12, 1e-6);
  EXPECT_NEAR(degrees_between(spike[1], yaw(0)), 4, 1e-6);
  std::vector<Quat> steady{yaw(0), yaw(10), yaw(20), yaw(30)};
  smooth_rotations(steady, kTorsoSmoothing, 120);
  EXPECT_LT(steady[2].angularDistance(yaw(20)), 1e-9);
}

TEST(Smoothing, TravelKeepsItsHeight) {
  std::vector<Vec3> travel(9, Vec3::Zero());
  travel[4] = {1, 1, 2};
  smooth_travel(travel, 30);
  EXPECT_LT((travel[4] - Vec3(0.2, 1, 0.4)).norm(), 1e-12);
}

TEST(OneEuro, CutsTremorAndPassesAPunch) {
  std::vector<Quat> tremor(60);
  for (size_t f = 0; f < tremor.size(); ++f) tremor[f] = yaw(f % 2 == 0 ? 0.5 : -0.5);
  one_euro_filter(std::array{std::span(tremor)}, 30);
  EXPECT_LT(degrees_between(tremor[58], tremor[59]), 0.25);
  std::vector<Quat> punch{yaw(0), yaw(0), yaw(40), yaw(80)};
  one_euro_filter(std::array{std::span(punch)}, 30);
  EXPECT_GT(degrees_between(punch[0], punch[3]), 70);
}

TEST(Reach, KeepsBoneLengthsTheKneesSideAndTheFoot) {
  Random random(4);
  for (int i = 0; i < 100; ++i) {
    const LegPose before = bent_leg(0);
    LegPose leg = before;
    const Vec3 target = before.ankle + Vec3(0, 0.1, 0) + random.vector(0.08);
    ASSERT_TRUE(reach(leg, target));
    EXPECT_LT((leg.ankle - target).norm(), 1e-9);
    EXPECT_LT((leg.hip + leg.thigh * (before.knee - before.hip) - leg.knee).norm(), 1e-9);
    EXPECT_LT((leg.knee + leg.shin * (before.ankle - before.knee) - target).norm(), 1e-9);
    EXPECT_LT((leg.toe - leg.ankle - (before.toe - before.ankle)).norm(), 1e-12);
    EXPECT_GT(leg.knee.z(), 0.05);
  }
}

TEST(Reach, StopsShortOfStraightAndRefusesAPointLeg) {
  LegPose leg = bent_leg(0);
  const double length = (leg.knee - leg.hip).norm() + (leg.ankle - leg.knee).norm();
  ASSERT_TRUE(reach(leg, {0, -5, 0}));
  EXPECT_NEAR((leg.ankle - leg.hip).norm(), length - 1e-3, 1e-9);
  leg.knee = leg.hip;
  EXPECT_FALSE(reach(leg, Vec3::Zero()));
}

TEST(Reseat, PutsTheLowestSoleAtTheSourcesHeight) {
  LowerBody body = standing(1, 2);
  EXPECT_DOUBLE_EQ(reseat_soles(body, Track{0.03, -0.1}), 0.1);
  EXPECT_EQ(body.lowest_soles(), (Track{0.03, -0.1}));
  EXPECT_DOUBLE_EQ(body.root[0].y(), 0.98);
}

TEST(StanceDetection, ADraggedFootSupportsButIsNoContact) {
  for (const double fps : {24, 120}) {
    LowerBody body = standing(2, fps);
    for (size_t f = 0; f < body.frames(); ++f) body.legs[1][f].ankle.z() += 0.8 * f / fps;
    const Stance stance = detect_stance(body, fps);
    const Flags always(body.frames(), 1);
    EXPECT_EQ(stance.contact[0], always);
    EXPECT_EQ(stance.support[1], always);
    EXPECT_TRUE(runs_of(stance.contact[1]).empty());
  }
}

TEST(Ground, DriftGoesAndAJumpKeepsItsAir) {
  for (const double fps : {24, 30, 120}) {
    LowerBody body = standing(4, fps, [](double seconds) {
      const double air = (seconds - 2) / 0.5;
      return 0.05 * seconds + std::max(0.0, 1.2 * air * (1 - air));
    });
    const GroundLine line = ground_line(body, detect_stance(body, fps).support, fps);
    level(body, line.heights);
    EXPECT_EQ(line.jumps.size(), 1U);
    EXPECT_NEAR(body.lowest_sole(frames_in(3.5, fps)), 0, 1e-6);
    EXPECT_NEAR(std::ranges::max(body.lowest_soles()), 0.28, 0.03);
  }
}

TEST(Ground, ASlowFloatIsNoJump) {
  const LowerBody body =
      standing(4, 30, [](double seconds) { return 0.3 * std::sin(seconds * 0.78); });
  EXPECT_TRUE(ground_line(body, detect_stance(body, 30).support, 30).jumps.empty());
}

TEST(Occlusion, BridgesOnlyAShortLowGapOnTheSpot) {
  const auto bridged = [](size_t frame, const Vec3& ankle, double fps) {
    Flags contact = flags_from("##....##");
    std::vector<Vec3> ankles(contact.size(), Vec3::Zero());
    ankles[frame] = ankle;
    return bridge_occlusions(contact, ankles, 0, fps);
  };
  EXPECT_EQ(bridged(3, {0, 0.2, 0}, 30), 4U);
  EXPECT_EQ(bridged(3, {0, 0.3, 0}, 30), 0U);
  EXPECT_EQ(bridged(6, {0.2, 0, 0}, 30), 0U);
  EXPECT_EQ(bridged(3, {0, 0.2, 0}, 4), 0U);
}

TEST(FootLock, HoldsJitterButLetsAFarFrameGo) {
  std::vector<LegPose> leg(30, bent_leg(0));
  reach(leg[10], {0.01, kAnkleHeight, 0});
  reach(leg[0], {0.01, kAnkleHeight, 0});
  reach(leg[20], {0.05, kAnkleHeight, 0});
  const Flags all(leg.size(), 1);
  Corrections pulls;
  lock_foot(leg, all, all, 30, pulls);
  EXPECT_NEAR(leg[10].ankle.x(), 0, 1e-9);
  EXPECT_NEAR(leg[0].ankle.x(), 0.008, 1e-9);
  EXPECT_NEAR(leg[20].ankle.x(), 0.05, 1e-9);
  EXPECT_NEAR(pulls.largest, 0.01, 1e-9);
}

TEST(FloorGuard, OneDipDoesNotHoistTheClip) {
  LowerBody body = standing(2, 30, [](double seconds) { return seconds == 1 ? -0.2 : 0.02; });
  EXPECT_NEAR(settle_on_floor(body), -0.02, 1e-12);
}

TEST(FloorGuard, NeverLowersAFootAndLeavesNoneBelowZero) {
  Random random(5);
  LowerBody body = standing(3, 30, [&](double) { return random.between(-0.05, 0.1); });
  const LowerBody before = body;
  EXPECT_EQ(keep_above_floor(body, 30).body.count, 0U);
  for (size_t f = 0; f < body.frames(); ++f) {
    EXPECT_GE(body.lowest_sole(f), std::max(0.0, before.lowest_sole(f)) - 1e-9);
    EXPECT_EQ(body.root[f], before.root[f]);
  }
}

}  // namespace
}  // namespace marrow
