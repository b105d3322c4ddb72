#pragma once

#include "base/error.h"
#include "model/clip.h"

namespace marrow {

struct UpAxisGuess {
  Vec3 axis;
  bool is_clear;
};

/// Which way is up in SMPL parameters, whose files never say: +Z in AMASS, +Y from generators and
/// trackers, and -Y in a camera's frame. `is_archive` is for a file with AMASS's own members.
UpAxisGuess guess_smpl_up(const Clip& clip, bool is_archive);

/// For a guess that is not clear. `axis` is such as "+Z".
Warning up_assumed(std::string_view axis);

/// The turn that takes a signed axis to +Y. For +Z it is the inverse of Kimodo's export.
Quat upright_turn(const Vec3& up);

}  // namespace marrow
