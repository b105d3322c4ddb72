#include "ik/landmarks/spline.h"
#include "ik/people/plan_clips.h"
#include "ik/people/skeleton_fit.h"
#include "ik/sine_cosine.h"
#include "ik/solver.h"
#include "mannequin/mannequin.h"
#include "support.h"

namespace marrow::ik {
namespace {

BodyPlan random_body(Random& random, int32_t joints) {
  BodyPlan plan{.fixed_base = joints % 2 == 0};
  for (int32_t j = 0; j < joints; ++j) {
    const int32_t parent = j == 0 ? kNoJoint : static_cast<int32_t>(random.below(j));
    PlanJoint joint{join({"j", j}), parent, random.vector(), random.rotation()};
    for (uint32_t i = random.below(3); i > 0; --i) {
      const DofType type = random.below(4) == 0 ? DofType::kSlide : DofType::kHinge;
      joint.dofs.push_back({.type = type, .axis = random.vector(), .upper = 0.5});
    }
    plan.joints.push_back(joint);
  }
  check_and_normalise(plan);
  return plan;
}

TEST(IkSolver, SinesAndCosinesAgreeWithTheLibrary) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const simd::F64x2 angles{random.between(-7, 7), random.between(-1e5, 1e5)};
    const auto [sine, cosine] = sine_cosine(angles);
    for (int lane = 0; lane < 2; ++lane) {
      EXPECT_NEAR(sine[lane], std::sin(angles[lane]), 1e-14);
      EXPECT_NEAR(cosine[lane], std::cos(angles[lane]), 1e-14);
    }
  }
}

TEST(IkSolver, EveryModeReachesANearPoseOfAnyBody) {
  Random random(2);
  for (int32_t joints = 1; joints < 12; ++joints) {
    const BodyPlan plan =
        read_body_plan(as_byte_view(write_body_plan(random_body(random, joints))));
    Poses truth{1, neutral_pose(plan).angles};
    for (double& angle : truth.angles) angle = random.between(-0.1, 0.1);
    const std::vector<Vec3> points = plan_positions(plan, truth);
    std::vector<Vec2> image(points.size());
    std::ranges::transform(points, image.begin(), [](const Vec3& p) { return Vec2(p.head<2>()); });
    for (const Mode mode : {Mode::kQuickIk, Mode::kAdaptive}) {
      Solver solver(plan, {.mode = mode, .max_iterations = 50, .neutral_weight = 1e-6});
      Pose pose = neutral_pose(plan);
      const Fit fit = solver.solve({.points = points, .image_points = image}, pose);
      EXPECT_LT(std::ranges::max(fit.residuals), 1e-3);
      const std::vector<Vec3> played = joint_positions(clip_from_poses(plan, fit, 1));
      EXPECT_LT((played.back() - fit.positions.back()).norm(), 1e-9);
    }
  }
}

TEST(IkSolver, ACutOffPlanIsRefused) {
  Random random(3);
  const std::string text = write_body_plan(random_body(random, 2));
  for (size_t size = 0; size + 1 < text.size(); size += 7) {
    EXPECT_FAILURE(read_body_plan(as_byte_view(text).first(size)), "bad-plan");
  }
}

TEST(IkSolver, ASplineBridgesAStraightLine) {
  std::vector<Eigen::Vector4d> track(41);
  std::vector<double> trust(track.size(), 1);
  for (size_t i = 0; i < track.size(); ++i) track[i].setConstant(static_cast<double>(i));
  for (size_t i = 15; i < 26; ++i) {
    track[i].setConstant(14);
    trust[i] = 1e-9;
  }
  fit_spline(track, trust, 1.0 / 30);
  for (size_t i = 15; i < 26; ++i) EXPECT_NEAR(track[i].x(), i, 1e-3);
}

TEST(IkSolver, ASkeletonIsFittedToEvenAFewFrames) {
  const Clip walk = sample_walk();
  std::vector<Vec3> points = joint_positions(walk);
  const size_t joints = walk.skeleton.size();
  points[3].x() = std::nan("");
  for (const size_t frames : {1, 2, 3, 5}) {
    const SkeletonFit fit = fit_skeleton(walk, Observations{points}.slice(0, frames, joints),
                                         walk.frame_time, BoneLengths::kMeasured, [](size_t) {});
    EXPECT_TRUE(std::isnan(fit.residuals[3]));
    EXPECT_LT(fit.residuals.back(), 1e-3 * reach_of(walk.skeleton));
  }
  EXPECT_EQ(plan_from_skeleton(walk).joints.size(), joints);
}

}  // namespace
}  // namespace marrow::ik
