#pragma once

#include "formats/member_reader.h"
#include "import/motion_archive.h"
#include "import/smpl_up_axis.h"

/// The parts of read_body_motion.
namespace marrow {

constexpr double kKimodoFps = 30;

ArchivedMotion read_kimodo(const Members& members);
ArchivedMotion read_amass(const Members& members, const std::optional<Vec3>& up, SmplSource source);

/// The frame rate, under any of its names.
std::optional<double> stated_fps(const Members& members);

/// Fails unless a clip can have that many frames, which is the length of `member`.
void check_frames(std::string_view member, size_t frames, size_t joints, double fps);

/// A member's values, three at a time.
std::vector<Vec3> read_vectors(const Members& members, std::string_view name, const Shape& shape);

}  // namespace marrow
