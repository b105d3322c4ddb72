#pragma once

#include "body/body_file.h"
#include "model/clip.h"

namespace marrow {

/// A motion on all of a body's joints.
struct BodyMotion {
  std::vector<Quat> rotations;     // frames x joints, each in its parent's frame
  std::vector<Vec3> translations;  // the root's for each frame, or every joint's
};

/// A local rotation for every joint, from what mean_hands.npy holds or, for SOMA,
/// relaxed_hands_rest_pose.npy. SMPL has no fingers to relax.
std::vector<Quat> relaxed_pose(const BodyFile& body, std::span<const double> values);

/// Takes the joints of `clip` that the body has by name, and relaxes the others. The clip's first
/// joint is the root. With `own_bones` it has all the body's joints, and its bones are kept too.
BodyMotion bind_clip(const BodyFile& body, std::span<const Quat> relaxed, const Clip& clip,
                     bool own_bones);

/// A clip from frames x joints row-major matrices. The count of joints picks the skeleton, which
/// must be of the body's family.
Clip clip_from_matrices(const BodyFile& body, std::span<const float> matrices, bool are_global,
                        std::vector<Vec3> roots, double fps);

struct JointRange {
  size_t first;
  size_t count;
};

/// Sets a range of joints in every frame from axis-angle `turns`: one frame's, or each frame's.
void turn_joints(std::span<Quat> rotations, size_t joints, JointRange range,
                 std::span<const double> turns, std::string_view name);

/// Turns the whole motion about the origin.
void turn_root(BodyMotion& motion, size_t joints, const Mat3& rotation);

}  // namespace marrow
