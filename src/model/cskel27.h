#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/skeleton.h"

/// CozyClay's 27-joint skeleton: a T-pose in metres that faces +Z, with +Y up.
namespace marrow::cskel27 {

// clang-format off
enum Joint : int8_t {
  kHips, kSpine, kSpine1, kSpine2, kSpine3, kNeck, kHead,
  kRightShoulder, kRightArm, kRightForeArm, kRightHand, kRightHandEnd, kRightHandThumb1,
  kLeftShoulder, kLeftArm, kLeftForeArm, kLeftHand, kLeftHandEnd, kLeftHandThumb1,
  kRightUpLeg, kRightLeg, kRightFoot, kRightToeBase,
  kLeftUpLeg, kLeftLeg, kLeftFoot, kLeftToeBase,
};
constexpr size_t kJointCount = 27;

constexpr std::array<std::string_view, kJointCount> kNames{
  "Hips", "Spine", "Spine1", "Spine2", "Spine3", "Neck", "Head",
  "RightShoulder", "RightArm", "RightForeArm", "RightHand", "RightHandEnd", "RightHandThumb1",
  "LeftShoulder", "LeftArm", "LeftForeArm", "LeftHand", "LeftHandEnd", "LeftHandThumb1",
  "RightUpLeg", "RightLeg", "RightFoot", "RightToeBase",
  "LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToeBase",
};

constexpr std::array<int32_t, kJointCount> kParents{
  kNoJoint, kHips, kSpine, kSpine1, kSpine2, kSpine3, kNeck,
  kSpine3, kRightShoulder, kRightArm, kRightForeArm, kRightHand, kRightHand,
  kSpine3, kLeftShoulder, kLeftArm, kLeftForeArm, kLeftHand, kLeftHand,
  kHips, kRightUpLeg, kRightLeg, kRightFoot,
  kHips, kLeftUpLeg, kLeftLeg, kLeftFoot,
};
// clang-format on

/// How far the toes are below the hips at rest.
constexpr double kHipsHeightMetres = 0.9544128;

/// A joint's rest position, measured from the hips.
Vec3 neutral(size_t joint);

const Skeleton& skeleton();

}  // namespace marrow::cskel27
