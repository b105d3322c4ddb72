#include "import/posed_clip.h"

#include <algorithm>

#include "base/error.h"
#include "base/rotation.h"

namespace marrow {
namespace {

// Wide enough for matrices that were saved as float16.
constexpr double kMatrixTolerance = 1e-2;

void stand_on_floor(Skeleton& skeleton) {
  std::vector<double> heights(skeleton.size());
  for (size_t j = 1; j < heights.size(); ++j) {
    heights[j] = heights[skeleton.parents[j]] + skeleton.offsets[j].y();
  }
  skeleton.offsets[0] = {0, -std::ranges::min(heights), 0};
}

}  // namespace

std::vector<Quat> rotations_from_matrices(std::span<const float> matrices, size_t joints,
                                          std::string_view member, const char* code) {
  std::vector<Quat> rotations(matrices.size() / 9);
  for (size_t i = 0; i < rotations.size(); ++i) {
    if (!is_rotation(&matrices[i * 9], kMatrixTolerance)) {
      fail(code, {member, " holds no rotation at frame ", i / joints, ", joint ", i % joints,
                  ": the matrix must be orthonormal, with determinant 1."});
    }
    rotations[i] = Quat(load_mat3(&matrices[i * 9])).normalized();
  }
  return rotations;
}

Quat rotation_from_vector(const Vec3& turn) {
  return rotation_about(unit(turn), turn.norm() / kRadiansPerDegree);
}

Vec3 vector_from_rotation(const Quat& rotation) {
  const Eigen::AngleAxisd turn(rotation);
  return turn.axis() * turn.angle();
}

void make_local(std::span<const int32_t> parents, std::span<Quat> rotations) {
  for (size_t first = 0; first < rotations.size(); first += parents.size()) {
    const std::span<Quat> frame = rotations.subspan(first, parents.size());
    for (size_t j = parents.size(); j-- > 1;) {
      frame[j] = multiply(frame[parents[j]].conjugate(), frame[j]);
    }
  }
}

Clip rooted_clip(Skeleton skeleton, std::vector<Quat> local_rotations, std::vector<Vec3> roots,
                 double fps) {
  stand_on_floor(skeleton);
  return {.skeleton = std::move(skeleton),
          .frame_count = roots.size(),
          .frame_time = 1 / fps,
          .rotations = std::move(local_rotations),
          .translated_joints = {0},
          .translations = std::move(roots)};
}

void follow_positions(Clip& clip, std::span<const Vec3> positions, double tolerance) {
  Skeleton& skeleton = clip.skeleton;
  const size_t joints = skeleton.size();
  std::vector<Vec3> locals(positions.begin(), positions.end());
  std::vector<uint8_t> moves(joints);
  moves[0] = 1;
  WorldPose pose(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    for (size_t j = 1; j < joints; ++j) {
      const size_t parent = skeleton.parents[j];
      Vec3& local = locals[f * joints + j];
      local = rotate(pose.rotations()[parent].conjugate(), local - positions[f * joints + parent]);
      if ((local - skeleton.offsets[j]).norm() <= tolerance) continue;
      if (f == 0) {
        skeleton.offsets[j] = local;
      } else {
        moves[j] = 1;
      }
    }
  }
  stand_on_floor(skeleton);
  clip.translated_joints.clear();
  clip.translations.clear();
  for (size_t i = 0; i < locals.size(); ++i) {
    if (!moves[i % joints]) continue;
    if (i < joints) clip.translated_joints.push_back(static_cast<int32_t>(i));
    clip.translations.push_back(locals[i]);
  }
}

}  // namespace marrow
