#include "cozyclay/take.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

using cskel27::kJointCount;

constexpr double kRotationTolerance = 1e-3;
// A stature measured from video can be wild; CozyClay shows neither giants nor gnomes.
constexpr double kMinCharacterScale = 0.6;
constexpr double kMaxCharacterScale = 1.5;

void check_finite(std::span<const float> values, size_t per_frame, const char* member) {
  const size_t bad = first_beyond(values, std::numeric_limits<float>::max());
  if (bad < values.size()) {
    fail("bad-motion", {member, " is not finite at frame ", bad / per_frame, "."});
  }
}

}  // namespace

void check_take_timing(size_t frames, double fps) {
  if (frames < 1 || frames > limits::kTakeFrames) {
    fail("bad-motion", {"a take holds 1 to ", limits::kTakeFrames, " frames, not ", frames,
                        ". Shorten the motion or lower its rate."});
  }
  if (!(fps >= 1 && fps <= limits::kTakeFps) || fps != std::floor(fps)) {
    fail("bad-motion",
         {"fps is ", fps, "; a take's rate is a whole number from 1 to ", limits::kTakeFps, "."});
  }
}

void check_take(const Take& take) {
  check_take_timing(take.frames, take.fps);
  // The archive holds a float, to which a tiny double rounds as zero.
  if (!(take.person_scale <= limits::kMagnitude && static_cast<float>(take.person_scale) > 0)) {
    fail("bad-motion", {"person_scale is ", take.person_scale, "; it must be above zero."});
  }
  check_bone_scale(take.bone_scale);
  for (size_t i = 0; i < take.frames * kJointCount; ++i) {
    if (!is_rotation(&take.rot_mats[i * 9], kRotationTolerance)) {
      fail("bad-motion", {"local_rot_mats holds no rotation at frame ", i / kJointCount, ", joint ",
                          i % kJointCount, " (", cskel27::kNames[i % kJointCount],
                          "): the matrix must be orthonormal, with determinant 1."});
    }
  }
  check_finite(take);
}

void check_finite(const Take& take) {
  check_finite(take.rot_mats, Take::kRotationsPerFrame, "local_rot_mats");
  check_finite(take.root_pos, 3, "root_positions");
  check_finite(take.posed_joints, Take::kPositionsPerFrame, "posed_joints");
}

void check_bone_scale(std::span<const float> bone_scale) {
  if (!bone_scale.empty() && bone_scale.size() != kJointCount) {
    fail("bad-bone-scale", {"bone_scale has ", bone_scale.size(), " factors; it needs 27."});
  }
  for (size_t j = 0; j < bone_scale.size(); ++j) {
    if (!(bone_scale[j] > 0) || std::isinf(bone_scale[j])) {
      fail("bad-bone-scale", {"bone_scale[", j, "] (", cskel27::kNames[j], ") is ", bone_scale[j],
                              "; it must be finite and above zero."});
    }
  }
}

double character_scale(double person_scale) {
  return std::clamp(person_scale, kMinCharacterScale, kMaxCharacterScale);
}

}  // namespace marrow
