#include "ik_values.h"

namespace marrow::js {
namespace {

struct SolverResource : Resource {
  SolverResource(const ik::BodyPlan& plan, const ik::SolverOptions& options)
      : solver(plan, options), neutral(ik::neutral_pose(plan)), pose(neutral) {}

  ik::Solver solver;
  ik::Pose neutral;
  ik::Pose pose;  // where the next frame starts
};

Value describe_plan(Value file) {
  const ik::BodyPlan plan = read_plan(file);
  std::vector<std::string> joint_names;
  joint_names.reserve(plan.joints.size());
  for (const ik::PlanJoint& joint : plan.joints) joint_names.push_back(joint.name);
  const Value unknown = new_list();
  for (const auto& [key, place, absent] : plan.unknown_keys) {
    unknown.push(new_object(
        {{"key", new_string(key)}, {"place", new_string(place)}, {"absent", new_strings(absent)}}));
  }
  return new_object({{"jointNames", new_strings(joint_names)},
                     {"angleNames", new_strings(ik::dof_names(plan))},
                     {"unknownKeys", unknown}});
}

Value rewrite_plan(Value file) { return new_string(ik::write_body_plan(read_plan(file))); }

Value plan_positions(Value file, Value poses) {
  return new_array(ik::plan_positions(read_plan(file), read_poses(poses)));
}

Address create_solver(Value file, Value options) {
  return adopt(std::make_unique<SolverResource>(read_plan(file), read_solver_options(options)));
}

void reset_solver(Address address, Value pose) {
  auto& resource = resource_at<SolverResource>(address);
  if (pose.is_undefined()) {
    resource.pose = resource.neutral;
  } else {
    read_poses(pose).read(0, resource.pose);
  }
}

bool align_solver(Address address, Value keypoints) {
  auto& resource = resource_at<SolverResource>(address);
  const size_t joints = resource.solver.joint_count();
  const Keypoints given(keypoints, joints);
  for (size_t f = 0; f < given.frame_count(); ++f) {
    if (resource.solver.align_root(given.all().slice(f, 1, joints), resource.pose)) return true;
  }
  return false;
}

Value solve(Address address, Value keypoints, bool warm) {
  auto& resource = resource_at<SolverResource>(address);
  const Keypoints given(keypoints, resource.solver.joint_count());
  const ik::Start start = warm ? ik::Start::kWarm : ik::Start::kCold;
  return new_fit(resource.solver.solve(given.all(), resource.pose, start));
}

}  // namespace

EMSCRIPTEN_BINDINGS(ik_solver) {
  expose<describe_plan>("describePlan");
  expose<rewrite_plan>("rewritePlan");
  expose<plan_positions>("planPositions");
  expose<create_solver>("createSolver");
  expose<reset_solver>("resetSolver");
  expose<align_solver>("alignSolver");
  expose<solve>("solve");
}

}  // namespace marrow::js
