#include "contacts/solver.h"
#include "support.h"

namespace marrow {
namespace {

constexpr size_t kSolverPoses = 61;

/// Asks that the body be lifted by 10 cm in the poses from `first` to `last`.
SmoothSolver solved_lift(size_t first, size_t last, size_t period) {
  SmoothSolver solver({simd::F32x4{1, 1, 1, 0}}, 1);
  solver.resample(kSolverPoses, 30, period);
  for (int round = 0; round < 6; ++round) {
    for (size_t pose = 0; pose < kSolverPoses; ++pose) {
      solver.begin_pose(pose);
      if (pose < first || pose > last) continue;
      solver.add({.gradient = {simd::F32x4{0, 1, 0, 0}},
                  .shortfall = 0.1F - solver.at(pose)[0][1],
                  .most_push = 100});
    }
    solver.solve(4);
  }
  return solver;
}

TEST(SmoothSolver, MeetsAConstraintAndEasesOutOfIt) {
  const SmoothSolver solver = solved_lift(25, 35, 0);
  const auto lift = [&](size_t pose) { return solver.at(pose)[0][1]; };
  for (size_t pose = 26; pose <= 34; ++pose) EXPECT_GT(lift(pose), 0.098) << pose;
  for (const size_t end : {25, 35}) EXPECT_GT(lift(end), 0.1 * (1 - SmoothSolver::kGive)) << end;
  for (size_t pose = 1; pose <= 25; ++pose) EXPECT_GT(lift(pose), lift(pose - 1)) << pose;
  for (size_t pose = 1; pose < kSolverPoses; ++pose)
    EXPECT_LT(std::abs(lift(pose) - lift(pose - 1)), 0.035) << pose;
  EXPECT_NEAR(lift(0), 0, 1e-4);
  EXPECT_EQ(solver.at(30)[0][0], 0);
}

TEST(SmoothSolver, CarriesACorrectionOverALoopsSeam) {
  const SmoothSolver solver = solved_lift(1, 6, kSolverPoses - 1);
  EXPECT_GT(solver.at(0)[0][1], 0.05);
  EXPECT_NEAR(solver.at(kSolverPoses - 1)[0][1], solver.at(0)[0][1], 1e-6);
  EXPECT_NEAR(solved_lift(1, 6, 0).at(kSolverPoses - 1)[0][1], 0, 1e-6);
}

}  // namespace
}  // namespace marrow
