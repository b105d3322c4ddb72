#include "motion/retime.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "skeleton/kinematics.h"

namespace marrow {
namespace {

using cskel27::kJointCount;
using FramePositions = std::array<double, Take::kPositionsPerFrame>;

// A hundred times the rounding of a float32 take.
constexpr double kFkAgreementMetres = 1e-4;
constexpr size_t kFkAgreementSamples = 16;

/// Where a new frame falls among the source's.
struct Between {
  size_t before;
  size_t after;
  double t;

  Between(size_t frame, double ratio, size_t source_frames) {
    const double position = static_cast<double>(frame) / ratio;
    before = std::min(static_cast<size_t>(position), source_frames - 1);
    after = std::min(before + 1, source_frames - 1);
    t = before == after ? 0 : position - static_cast<double>(before);
  }
};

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

size_t retimed_frame_count(size_t frames, double ratio) {
  const double count = std::max(1.0, std::round(static_cast<double>(frames) * ratio));
  check_limit(count, limits::kFrames, "the frame count at the new rate");
  return static_cast<size_t>(count);
}

Clip retime(const Clip& clip, double fps) {
  const double ratio = fps * clip.frame_time;
  const size_t joints = clip.skeleton.size();
  const size_t tracks = clip.translated_joints.size();
  Clip out{.skeleton = clip.skeleton,
           .frame_count = retimed_frame_count(clip.frame_count, ratio),
           .frame_time = 1 / fps,
           .translated_joints = clip.translated_joints};
  check_clip_size(out.frame_count, joints, out.frame_time);
  out.rotations.reserve(out.frame_count * joints);
  for (size_t f = 0; f < out.frame_count; ++f) {
    const Between at(f, ratio, clip.frame_count);
    for (size_t j = 0; j < joints; ++j) {
      out.rotations.push_back(
          slerp(clip.rotations_at(at.before)[j], clip.rotations_at(at.after)[j], at.t));
    }
    for (size_t t = 0; t < tracks; ++t) {
      out.translations.emplace_back(clip.translations[at.before * tracks + t] * (1 - at.t) +
                                    clip.translations[at.after * tracks + t] * at.t);
    }
  }
  return out;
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
