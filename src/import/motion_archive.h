#pragma once

#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/error.h"
#include "model/clip.h"

namespace marrow {

/// What an npz of motion holds.
struct ArchivedMotion {
  std::string_view format;    // "take", "kimodo" or "amass"
  std::string_view skeleton;  // "cskel27", or the name of a BodySkeleton
  Clip clip;                  // +Y up
  std::optional<Quat> turn;   // that took an AMASS file's own axes to the clip's
  std::vector<double> betas;
  std::vector<Vec3> rest_vertices;  // the performer's own template
  std::vector<double> expressions;  // frames x coefficients
  std::string gender;
  bool from_kimodo = false;  // so it was made on Kimodo's joints, whatever its betas
  Warnings warnings;
};

/// A take's positions may be any float, and those of other files add up along a bone.
void check_bone_sizes(const Clip& clip);

/// Nothing for a CozyClay take. Tells a take, Kimodo's motion.npz and SMPL parameters apart by
/// their members; an npy must be Motion-X's. Fails with `unknown-motion` on an archive that is none
/// of them, and `bad-motion` on one that is unsound. `up` is an AMASS file's up axis, where that is
/// not to be detected.
std::optional<ArchivedMotion> read_body_motion(ByteView archive,
                                               const std::optional<Vec3>& up = {});

}  // namespace marrow
