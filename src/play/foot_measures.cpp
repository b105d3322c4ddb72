#include "play/foot_measures.h"

#include <algorithm>

#include "base/rotation.h"
#include "retarget/anatomical_plan.h"

namespace marrow {
namespace {

/// In the frame of each of its bones, with that bone's weight last.
using Vertex = std::vector<std::pair<uint32_t, simd::F32x4>>;

/// Those of the outline that mainly follow `foot`, or a bone below it.
std::vector<Vertex> vertices_on(const Target& target, int32_t foot) {
  const SkinnedMesh& outline = target.outline.points;
  std::vector<Vertex> vertices;
  for (size_t v = 0; v < outline.vertex_count(); ++v) {
    const size_t first = v * outline.influences;
    auto above = static_cast<int32_t>(outline.skin_indices[first]);
    const Vec3 place = target.rest_worlds[above] * load_vec3(&outline.positions[v * 3]);
    while (above > foot) above = target.skeleton.parents[above];
    if (above != foot) continue;
    Vertex& vertex = vertices.emplace_back();
    for (size_t at = first; at < first + outline.influences; ++at) {
      const uint32_t bone = outline.skin_indices[at];
      if (outline.skin_weights[at] > 0)
        vertex.emplace_back(
            bone, to_simd(inverse(target.rest_worlds[bone]) * place, outline.skin_weights[at]));
    }
  }
  return vertices;
}

double lowest_of(std::span<const Vertex> vertices, std::span<const simd::Matrix> worlds) {
  double lowest = INFINITY;
  for (const Vertex& vertex : vertices) {
    double height = 0;
    double weights = 0;
    for (const auto& [bone, point] : vertex) {
      height += worlds[bone].point(point)[1] * point[3];
      weights += point[3];
    }
    lowest = std::min(lowest, height / weights);
  }
  return lowest;
}

}  // namespace

FootMeasures measure_foot(const Target& target, size_t side, FramePoser& poser,
                          std::span<const uint8_t> contact, double frame_time) {
  const TargetPlan plan = standing_plan(target);
  const double size = decompose(plan.from_working).scale.y();
  const int32_t foot = plan.roles.sides[side].foot;
  const Quat foot_frame = multiply(target.world_rotations[foot], target.frames.anatomical[foot]);
  int32_t bone = foot;
  while (target.humanoid.is_stand_in(bone)) bone = target.skeleton.parents[bone];
  const Affine to_bone = inverse(target.rest_worlds[bone]);
  const Vec3 ankle_on_bone = to_bone * Vec3(target.rest_worlds[foot].translation());
  const Vec3 ball_on_bone =
      ankle_on_bone + to_bone.linear() * rotate(foot_frame, target.frames.balls[side]);

  const std::vector<Vertex> vertices = vertices_on(target, bone);
  FootMeasures result{std::vector<float>(contact.size()), std::vector<float>(contact.size())};
  Vec3 last_ankle = Vec3::Zero();
  Vec3 last_ball = Vec3::Zero();
  for (size_t f = 0; f < contact.size(); ++f) {
    const std::span<const simd::Matrix> worlds = poser.at(f);
    const simd::Matrix& world = worlds[bone];
    const auto placed = [&](const Vec3& point) -> Vec3 {
      return to_vec3(world.origin) + to_vec3(world.x) * point.x() + to_vec3(world.y) * point.y() +
             to_vec3(world.z) * point.z();
    };
    const Vec3 ankle = placed(ankle_on_bone);
    const Vec3 ball = placed(ball_on_bone);
    const double sole = vertices.empty() ? std::min(ankle.y() - plan.ankle_rise * size,
                                                    ball.y() - plan.toe_rise * size)
                                         : lowest_of(vertices, worlds);
    result.penetration[f] = static_cast<float>(std::max(0.0, -sole));
    if (f > 0 && contact[f] != 0 && contact[f - 1] != 0) {
      // A foot that pivots on its heel or its ball is not sliding.
      const double step =
          std::min(horizontal_distance(ankle, last_ankle), horizontal_distance(ball, last_ball));
      result.slide[f] = static_cast<float>(step / frame_time);
    }
    last_ankle = ankle;
    last_ball = ball;
  }
  return result;
}

}  // namespace marrow
