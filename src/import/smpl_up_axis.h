#pragma once

#include "base/error.h"
#include "model/clip.h"

namespace marrow {

struct UpAxisGuess {
  Vec3 axis;
  bool is_clear;
};

enum class SmplSource : uint8_t { kUnknown, kAmassArchive, kMotionX };

/// Which way is up in SMPL parameters, whose files never say: +Z in AMASS, +Y from generators and
/// trackers, -Y in a camera's frame, and +Y or -Z in Motion-X.
UpAxisGuess guess_smpl_up(const Clip& clip, SmplSource source);

/// For a guess that is not clear.
Warning up_assumed(const Vec3& axis);

/// The turn that takes a signed axis to +Y. For +Z it is the inverse of Kimodo's export.
Quat upright_turn(const Vec3& up);

}  // namespace marrow
