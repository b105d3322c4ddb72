#pragma once

#include <span>
#include <vector>

#include "model/clip.h"
#include "model/cskel27.h"

namespace marrow {

/// CozyClay's form of a cskel27 clip, in metres.
struct Take {
  static constexpr size_t kRotationsPerFrame = cskel27::kJointCount * 9;
  static constexpr size_t kPositionsPerFrame = cskel27::kJointCount * 3;

  size_t frames = 0;
  double fps = 0;
  std::vector<float> rot_mats;  // local, row-major
  std::vector<float> root_pos;
  std::vector<float> posed_joints;
  double person_scale = 1;        // the performer's legs over cskel27's
  std::vector<float> bone_scale;  // one factor a joint, or empty

  Take() = default;
  Take(size_t frame_count, double rate)
      : frames(frame_count),
        fps(rate),
        rot_mats(frames * kRotationsPerFrame),
        root_pos(frames * 3),
        posed_joints(frames * kPositionsPerFrame) {}
};

/// `clip` is on cskel27's skeleton.
Take take_from_clip(const Clip& clip, double fps);

/// Fails unless CozyClay would open a take of this length and rate.
void check_take_timing(size_t frames, double fps);

/// Fails unless CozyClay would open the take: proper rotations, finite positions, sound scales.
void check_take(const Take& take);

void check_finite(const Take& take);

/// Fails unless there are no factors, or 27 that are positive and finite.
void check_bone_scale(std::span<const float> bone_scale);

/// The size that CozyClay gives a character for this performer.
double character_scale(double person_scale);

}  // namespace marrow
