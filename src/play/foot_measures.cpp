#include "play/foot_measures.h"

#include <algorithm>

#include "base/rotation.h"
#include "retarget/anatomical_plan.h"

namespace marrow {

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

  FootMeasures result{std::vector<float>(contact.size()), std::vector<float>(contact.size())};
  Vec3 last_ankle = Vec3::Zero();
  Vec3 last_ball = Vec3::Zero();
  for (size_t f = 0; f < contact.size(); ++f) {
    const simd::Matrix& world = poser.at(f)[bone];
    const auto placed = [&](const Vec3& point) -> Vec3 {
      return to_vec3(world.origin) + to_vec3(world.x) * point.x() + to_vec3(world.y) * point.y() +
             to_vec3(world.z) * point.z();
    };
    const Vec3 ankle = placed(ankle_on_bone);
    const Vec3 ball = placed(ball_on_bone);
    const double sole =
        std::min(ankle.y() - plan.ankle_rise * size, ball.y() - plan.toe_rise * size);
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
