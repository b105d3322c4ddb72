#pragma once

#include <optional>
#include <span>

#include "cozyclay/take.h"

/// CozyClay's own ways from SMPL and SOMA to a take: each joint copies one world rotation, and
/// the whole take is then lowered onto the floor. The caller has checked the arrays' lengths.
namespace marrow {

struct SmplPoses {
  std::vector<Vec3> root_turns;  // axis-angle, for each frame
  std::vector<Vec3> body_turns;  // frames x 23
  std::vector<Vec3> roots;
  std::vector<Vec3> rest_joints;  // 24
};

/// Without `bone_scale`, each bone gets the performer's length.
Take take_from_smpl(const SmplPoses& poses, std::optional<double> bone_scale);

/// `sources` has the joint that each cskel27 joint copies. `rotations` is frames x joints row-major
/// matrices and `positions` is frames x joints, both in the world.
Take take_from_soma(size_t frames, std::span<const int32_t> sources,
                    std::span<const double> rotations, std::span<const Vec3> positions);

}  // namespace marrow
