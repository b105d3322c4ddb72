#pragma once

#include "contacts/puppet_pose.h"
#include "contacts/touches.h"

/// What one pose should do, as constraints on its correction.
namespace marrow {

// Where each kind of wish begins among the solver's keys.
constexpr size_t kFloorKeys = 0;
constexpr size_t kHoldKeys = kFloorKeys + kBodyParts;  // x and z for each part
constexpr size_t kBendKeys = kHoldKeys + 2 * kBodyParts;
constexpr size_t kClaspKeys = kBendKeys + 4;
constexpr size_t kObstacleKeys = kClaspKeys + 3;

/// Where the underside of a part that rests belongs. A flat foot lies as it does at rest.
float resting_height(const Puppet& puppet, const Touches::Frame& touches, size_t part);

/// Keeps every part out of the floor, and brings down those that rest on it.
void wish_heights(PuppetPose& pose, const Touches::Frame& touches, bool feet_only,
                  SmoothSolver& solver);

/// The point of a part that should stay put, and the piece that it is on.
struct HeldPoint {
  simd::F32x4 at;
  size_t piece;
};
/// `part` is any but the skull, a ball, toes or a hand's tip.
HeldPoint held_point(const PuppetPose& pose, size_t part, const Touches::Frame& touches);

/// Keeps a held point where it is, in x and then in z.
void wish_hold(const PuppetPose& pose, size_t part, const Touches::Frame& touches,
               SmoothSolver& solver);

/// Keeps knees and elbows from being bent further backward than they were.
void wish_natural_bends(const PuppetPose& pose, const Correction& correction, SmoothSolver& solver);

}  // namespace marrow
