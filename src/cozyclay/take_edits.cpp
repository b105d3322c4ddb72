#include "cozyclay/take_edits.h"

#include <algorithm>
#include <array>

#include "base/rotation.h"
#include "edit/retime.h"
#include "model/kinematics.h"

namespace marrow {
namespace {

using cskel27::kJointCount;
using FramePositions = std::array<double, Take::kPositionsPerFrame>;

// A hundred times the rounding of a float32 take.
constexpr double kFkAgreementMetres = 1e-4;
constexpr size_t kFkAgreementSamples = 16;

void transform_points(std::vector<float>& points, const Affine& matrix) {
  for (size_t i = 0; i < points.size(); i += 3) {
    store_vec3(matrix * load_vec3(&points[i]), &points[i]);
  }
}

FramePositions joints_by_fk(const Take& take, size_t frame) {
  std::array<double, Take::kRotationsPerFrame> rotations;
  std::copy_n(&take.rot_mats[frame * rotations.size()], rotations.size(), rotations.begin());
  to_global_rotations(cskel27::kParents, rotations, rotations);
  const Vec3 root = load_vec3(&take.root_pos[frame * 3]);
  FramePositions positions;
  place_joints(cskel27::kParents, cskel27::skeleton().offsets, rotations, {root.data(), 3},
               positions);
  return positions;
}

bool joints_follow_rotations(const Take& take) {
  const size_t step = std::max<size_t>(1, take.frames / kFkAgreementSamples);
  for (size_t f = 0; f < take.frames; f += step) {
    const FramePositions positions = joints_by_fk(take, f);
    for (size_t i = 0; i < positions.size(); i += 3) {
      const Vec3 stored = load_vec3(&take.posed_joints[f * positions.size() + i]);
      if ((stored - load_vec3(&positions[i])).norm() > kFkAgreementMetres) return false;
    }
  }
  return true;
}

void blend_rows(const std::vector<float>& rows, size_t width, const Between& at, float* out) {
  for (size_t i = 0; i < width; ++i) {
    out[i] = static_cast<float>(rows[at.before * width + i] * (1 - at.t) +
                                rows[at.after * width + i] * at.t);
  }
}

void blend_rotations(const Take& take, const Between& at, float* out) {
  const float* before = &take.rot_mats[at.before * Take::kRotationsPerFrame];
  const float* after = &take.rot_mats[at.after * Take::kRotationsPerFrame];
  if (at.t == 0) {
    std::copy_n(before, Take::kRotationsPerFrame, out);
    return;
  }
  for (size_t i = 0; i < Take::kRotationsPerFrame; i += 9) {
    const Quat from = Quat(load_mat3(before + i)).normalized();
    const Quat to = Quat(load_mat3(after + i)).normalized();
    store_mat3(slerp(from, to, at.t).toRotationMatrix(), out + i);
  }
}

}  // namespace

void place(Take& take, const Placement& placement) {
  transform_points(take.root_pos, placement.matrix());
  transform_points(take.posed_joints, placement.matrix());
  const Mat3 yaw = rotation_about(Vec3::UnitY(), placement.yaw_degrees).toRotationMatrix();
  for (size_t i = 0; i < take.rot_mats.size(); i += Take::kRotationsPerFrame) {
    store_mat3(yaw * load_mat3(&take.rot_mats[i]), &take.rot_mats[i]);
  }
}

Take retime(const Take& take, double fps) {
  const double ratio = fps / take.fps;
  const size_t frames = retimed_frame_count(take.frames, ratio);
  check_clip_size(frames, kJointCount, 1 / fps);
  Take out(frames, fps);
  out.person_scale = take.person_scale;
  out.bone_scale = take.bone_scale;
  const bool rebuild_joints = joints_follow_rotations(take);
  for (size_t f = 0; f < frames; ++f) {
    const Between at(f, ratio, take.frames);
    blend_rotations(take, at, &out.rot_mats[f * Take::kRotationsPerFrame]);
    blend_rows(take.root_pos, 3, at, &out.root_pos[f * 3]);
    float* joints = &out.posed_joints[f * Take::kPositionsPerFrame];
    if (rebuild_joints) {
      std::ranges::transform(joints_by_fk(out, f), joints,
                             [](double value) { return static_cast<float>(value); });
    } else {
      blend_rows(take.posed_joints, Take::kPositionsPerFrame, at, joints);
    }
  }
  return out;
}

}  // namespace marrow
