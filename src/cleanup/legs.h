#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "cleanup/tracks.h"
#include "limbs/two_bone_ik.h"

namespace marrow {

/// Left, then right.
template <class T>
using Pair = std::array<T, 2>;

/// All of a body that grounding reads or moves, frame by frame. It is the same for any skeleton.
struct LowerBody {
  std::vector<Vec3> root;
  Pair<std::vector<LegPose>> legs;

  [[nodiscard]] size_t frames() const { return root.size(); }
  [[nodiscard]] double lowest_sole(size_t frame) const {
    return std::min(legs[0][frame].sole_height(), legs[1][frame].sole_height());
  }
  [[nodiscard]] Track lowest_soles() const;

  void raise(size_t frame, double metres);
};

std::vector<Vec3> ankles_of(std::span<const LegPose> leg);

}  // namespace marrow
