#pragma once

#include <algorithm>
#include <array>

#include "cozyclay/posing.h"
#include "model/placement.h"

namespace marrow::js {

/// One frame of a take and how to play it. JavaScript writes it in place, so that posing allocates
/// nothing and never sees a stale copy. web/src/core/frame-input.ts has the same layout.
struct FrameInput {
  double anchor_x;
  double anchor_z;
  double person_scale;
  double scale;
  double yaw_degrees;
  std::array<double, 3> offset;
  double has_bone_scale;
  std::array<float, Take::kRotationsPerFrame> rot_mats;
  std::array<float, Take::kPositionsPerFrame> posed_joints;
  std::array<float, cskel27::kJointCount> bone_scale;

  static FrameInput& shared() {
    static constinit FrameInput input{};
    return input;
  }

  [[nodiscard]] TakeFrame frame() const {
    const auto factors = std::span(bone_scale).first(has_bone_scale != 0 ? bone_scale.size() : 0);
    check_bone_scale(factors);
    return {rot_mats.data(), posed_joints.data(), factors, Vec3(anchor_x, 0, anchor_z)};
  }

  [[nodiscard]] Affine placement() const {
    return Placement{scale * character_scale(person_scale), yaw_degrees, load_vec3(offset.data())}
        .matrix();
  }
};

}  // namespace marrow::js
