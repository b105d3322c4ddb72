#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "humanoid/figure.h"
#include "humanoid/humanoid.h"

namespace marrow {

enum class RestPose : uint8_t { kT, kA, kArmsDown, kDegenerate };

RestPose classify_rest(const Humanoid& body, const Pose& rest);

/// Where an arm starts in the neutral pose.
struct CollarShape {
  Vec3 shoulder = Vec3::Zero();  // from the chest, in its frame
  Vec3 bone = Vec3::Zero();      // from the collar, in its frame; zero without one
};

/// Each part's anatomical frame, which means the same on every body whatever its rest pose.
///
/// For the torso, head, shoulders and feet, X is left, Y up and Z forward. For a limb or a finger,
/// Y runs back up the bone and X is the hinge, about which the next bone bends positively.
struct BodyFrames {
  RestPose rest_pose = RestPose::kDegenerate;
  Quat rest_body = Quat::Identity();  // the torso's frame at rest, when the rest pose is a body's
  Quat rest_axes = Quat::Identity();  // the same, turned onto the nearest axes
  std::vector<Quat> anatomical;       // a joint's world rotation times this is its part's frame
  std::array<Vec3, 2> balls;  // from each ankle to the ball of its foot, in the foot's frame
  double leg_length = 0;
  std::array<CollarShape, 2> collars;
  bool limbs_are_rolled = false;  // onto their hinges, so that they need no more
};

/// How far an ankle is above the ball of its flat foot.
double ankle_rise(const BodyFrames& frames);

/// The first joints of the middle, index and little fingers, which give a hand its frame.
using Knuckles = std::array<int32_t, 3>;

inline Knuckles knuckles_of(const BodySide& side) {
  return {side.fingers[2 * kFingerJoints], side.fingers[kFingerJoints],
          side.fingers[4 * kFingerJoints]};
}

enum class Subject : uint8_t {
  kMotion,      // a performer's capture
  kCharacter,   // a modelled character, or its animation
  kRetargeted,  // a result of retargeting, whose limbs already turn in their character's frames
};

BodyFrames measure_body(const Figure& figure, const Humanoid& body, Subject subject);

}  // namespace marrow
