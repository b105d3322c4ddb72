// Times QuickIK's iteration with the tree's factor, and with a dense one. bench/js/ik.mjs passes a
// task as JSON on standard input, and reads JSON back.
#include <chrono>
#include <iostream>
#include <numeric>

#include "dense_factor.h"
#include "ik/fixed_iteration.h"
#include "ik/json.h"
#include "ik/tree_factor.h"

namespace marrow::ik {
namespace {

struct Task {
  BodyPlan plan;
  SolverOptions options;
  std::vector<Vec3> points;  // frames x joints
  bool warm;
};

template <class Factor>
class Runner {
 public:
  explicit Runner(const Task& task)
      : task_(&task),
        objective_(task.plan, task.options),
        factor_(objective_.equations().parents),
        best_ms_(task.points.size() / task.plan.joints.size(), kUnlimited) {}

  void run() {
    const Pose neutral = neutral_pose(task_->plan);
    pose_ = neutral;
    for (size_t f = 0; f < best_ms_.size(); ++f) {
      if (!task_->warm) pose_ = neutral;
      const auto start = std::chrono::steady_clock::now();
      objective_.observe(Observations{task_->points}.slice(f, 1, task_->plan.joints.size()));
      iterate_fixed(objective_, factor_, task_->options, pose_, [](double) {});
      const auto time = std::chrono::steady_clock::now() - start;
      best_ms_[f] = std::min(best_ms_[f], std::chrono::duration<double, std::milli>(time).count());
    }
  }

  /// The mean of each frame's best repeat, and the last frame's angles.
  [[nodiscard]] Json result() const {
    return {{"ms", std::reduce(best_ms_.begin(), best_ms_.end()) / best_ms_.size()},
            {"angles", pose_.angles}};
  }

 private:
  const Task* task_;
  Objective objective_;
  Factor factor_;
  Pose pose_;
  std::vector<double> best_ms_;
};

Json race(const Json& given) {
  Task task{
      .plan = read_body_plan(as_byte_view(given.at("plan").dump())),
      .options = {.max_iterations = given.at("maxIterations"), .damping = given.at("damping")},
      .warm = given.at("warm")};
  for (const Json& point : given.at("points")) {
    task.points.push_back(point.is_null() ? Vec3(Vec3::Constant(kUnlimited))
                                          : Vec3(point.get<std::array<double, 3>>().data()));
  }
  Runner<TreeFactor> tree(task);
  Runner<DenseFactor> dense(task);
  for (int repeat = given.at("repeats"); repeat > 0; --repeat) {
    tree.run();
    dense.run();
  }
  return {{"tree", tree.result()}, {"dense", dense.result()}};
}

}  // namespace
}  // namespace marrow::ik

int main() try {
  std::cout << marrow::ik::race(marrow::ik::Json::parse(std::cin)) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
