#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "formats/bytes.h"
#include "motion/take.h"

namespace marrow {

/// What an npz of motion holds.
struct ArchivedMotion {
  std::string_view format;    // "take", "kimodo" or "amass"
  std::string_view skeleton;  // "cskel27", or the name of a BodySkeleton
  Clip clip;                  // +Y up
  std::optional<Take> take;
  std::vector<double> betas;
  std::string gender;
  bool from_kimodo = false;  // so it was made on Kimodo's joints, whatever its betas
  Warnings warnings;
};

/// Tells a Studio take, Kimodo's motion.npz and AMASS apart by their members. Fails with
/// `unknown-motion` on an archive that is none of them, and `bad-motion` on one that is unsound.
ArchivedMotion read_motion_archive(ByteView archive);

}  // namespace marrow
