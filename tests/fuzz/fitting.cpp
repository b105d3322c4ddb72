#include "fuzz.h"
#include "ik/fly/overlay.h"
#include "ik/solver.h"
#include "seed_parts.h"

namespace marrow::fuzz {
namespace {

std::vector<Vec3> scattered_points(size_t count) {
  std::vector<Vec3> points(count);
  for (size_t i = 0; i < count; ++i) points[i] = Vec3(i % 2, i % 3, i % 5) / 2;
  return points;
}

}  // namespace

void run_plan(ByteView input) {
  const ik::BodyPlan plan = ik::read_body_plan(input);
  const std::string written = ik::write_body_plan(plan);
  std::string again;
  require(
      attempt([&] { again = ik::write_body_plan(ik::read_body_plan(as_byte_view(written))); }) &&
          again == written,
      "a plan survives being written");
  require(ik::dof_names(plan).size() == plan.dof_count(), "every angle has a name");

  ik::Solver solver(plan, {.mode = static_cast<ik::Mode>(input.size() % 3), .max_iterations = 3});
  ik::Pose pose = ik::neutral_pose(plan);
  const std::vector<Vec3> points = scattered_points(plan.joints.size());
  solver.align_root({.points = points}, pose);
  const ik::Fit fit = solver.solve({.points = points}, pose);
  require(all_finite(fit.angles) && all_finite(fit.positions), "a fit to finite points is finite");
}

void run_fly_mesh(ByteView input) {
  const size_t points = fly::read_mesh_summary(input).rest_points.size();
  const fly::Chain head{"head", {{"nod", Vec3::UnitY()}}};
  fly::Overlay overlay(fly::read_mesh_archive(input), {head});
  overlay.hide(std::array{1});
  overlay.pose({.points = scattered_points(points), .angles = {{0.3}}, .sizes = {{}}}, true);
  const auto is_vertex = [&](size_t index) { return index < overlay.positions().size() / 3; };
  require(std::ranges::all_of(overlay.faces(), is_vertex), "a drawn face has its vertices");
}

Seeds plan_seeds() {
  using ik::DofType;
  ik::BodyPlan plan{
      .joints = {{.name = "hip", .dofs = {{.name = "turn", .lower = -1, .upper = 2}}},
                 {.name = "foot", .parent = 2, .offset = Vec3(0, -0.5, 0.1), .weight = 2},
                 {.name = "knee",
                  .parent = 0,
                  .offset = Vec3(0.1, -0.5, 0),
                  .rotation = Quat(0.8, 0.6, 0, 0),
                  .dofs = {{.axis = Vec3::UnitX(), .neutral = 0.2, .weight = 3},
                           {.type = DofType::kSlide, .extensions = {{"x-note", "[1,{}]"}}}}}}};
  Seeds seeds;
  for (const bool fixed_base : {false, true}) {
    plan.fixed_base = fixed_base;
    seeds.push_back(copy_of(as_byte_view(ik::write_body_plan(plan))));
  }
  return seeds;
}

Seeds fly_mesh_seeds() {
  return {zipped({{"vertices", varied({7, 3})},
                  {"faces", repeated({6, 3}, {0, 1, 2, 3, 4, 5, 6})},
                  {"face_rgb", repeated({6, 3}, {0, 128, 255, 9})},
                  {"vert_slot", repeated({7}, {0, 1, 2, 3})},
                  {"vert_part", repeated({7}, {0, 0, 1})},
                  {"slot_prox", repeated({4}, {-1, 0, 1, -1})},
                  {"slot_dist", repeated({4}, {-1, 1, 2, -1})},
                  {"slot_chain", repeated({4}, {-1, -1, -1, 0})},
                  {"slot_depth", repeated({4}, {-1, -1, -1, 1})},
                  {"kp_neutral", varied({5, 3})},
                  {"anchor_idx", repeated({3}, {0, 3, 4})},
                  {"point_names", text_array("a")}})};
}

}  // namespace marrow::fuzz
