#pragma once

#include <span>
#include <string_view>

#include "model/clip.h"

/// Clips from the arrays that takes, Kimodo and AMASS hold.
namespace marrow {

/// `matrices` is frames x joints row-major 3x3. Fails with `code`, naming `member`, on one that is
/// no rotation.
std::vector<Quat> rotations_from_matrices(std::span<const float> matrices, size_t joints,
                                          std::string_view member, const char* code);

/// From the axis times the angle in radians.
Quat rotation_from_vector(const Vec3& turn);
Vec3 vector_from_rotation(const Quat& rotation);

/// Turns frames x joints world rotations into local ones.
void make_local(std::span<const int32_t> parents, std::span<Quat> rotations);

/// A clip whose root alone travels. At rest it stands on the floor.
Clip rooted_clip(Skeleton skeleton, std::vector<Quat> local_rotations, std::vector<Vec3> roots,
                 double fps);

/// Changes offsets, and adds translation tracks, where the clip's joints would miss `positions`
/// (frames x joints) by more than `tolerance`.
void follow_positions(Clip& clip, std::span<const Vec3> positions, double tolerance);

}  // namespace marrow
