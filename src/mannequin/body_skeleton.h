#pragma once

#include <array>
#include <string_view>

#include "model/skeleton.h"

namespace marrow {

/// The mannequin's joints in metres, in depth-first order, unrotated at rest. Its legs are
/// cskel27's, so a take's planted feet stay planted.
const Skeleton& body_skeleton();

/// A joint by its name without the "mixamorig:" prefix.
int32_t body_joint(std::string_view name);

/// For each joint, the same one on the other side; a middle joint is its own.
std::vector<int32_t> mirrored_joints();

struct Finger {
  std::string_view name;
  std::array<Vec3, 4> points;  // of the left hand: three joints, then the tip
  double radius;
};

std::array<Finger, 5> body_fingers();

}  // namespace marrow
