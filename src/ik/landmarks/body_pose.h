#pragma once

#include "ik/landmarks/landmarks.h"
#include "retarget/transfer_plan.h"

/// From one moment's landmarks to the anatomical frame of every part (see BodyFrames), in closed
/// form. What the landmarks do not show is as a person would hold it.
namespace marrow::ik {

/// The parts are the roles, and then the chest.
constexpr int32_t kChestPart = kRoles;

constexpr size_t finger_role(size_t side, size_t joint) {
  return limb_role(side, kLeg, kEnd) + 2 + joint;
}

struct BodyPose {
  std::array<Quat, kRoles + 1> frames;
  /// From 0 to 1: how far each part is as the landmarks show it.
  std::array<double, kRoles + 1> shown{};
};

struct PoseRules {
  Vec3 up = Vec3::UnitY();
  Vec3 ball{0, -0.45, 0.9};  // the way from an ankle to the ball of its foot, in the foot's frame
  bool has_limits = true;    // joints go no further than a person's do
  /// In the order of Twists: how far each hinge is turned about its upper bone, from that frame's
  /// X.
  std::array<double, 4> hinge_degrees{};
};

/// Each upper arm's and thigh's turn about itself, away from the natural one, as a cosine and a
/// sine. The length is how clearly it is seen, up to 1. A straight limb shows none, so the caller
/// steadies these over time.
using Twists = std::array<Eigen::Vector2d, 4>;

Twists twists_of(const Landmarks& marks, const PoseRules& rules);

BodyPose pose_of(const Landmarks& marks, const Twists& twists, const PoseRules& rules);

/// `frame`, or as far towards it from `base` as `degrees` allow.
Quat limited(const Quat& base, const Quat& frame, double degrees);

/// How each joint of a body follows the parts. The spine and the neck share their bends.
std::vector<Drive> part_drives(const Humanoid& body, std::span<const Quat> anatomical);

/// The anatomical frame of a joint that is driven.
Quat driven_frame(const Drive& drive, const BodyPose& pose);

}  // namespace marrow::ik
