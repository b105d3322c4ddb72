#include "contacts/wishes.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

// A part further than this from the floor will not reach it in one round.
constexpr float kNearFloorMetres = 0.06F;
// Forces. One of 0.01 moves the whole body about 7 cm. The floor's own has no bound, so it wins.
constexpr float kLimbPull = 0.025F;
constexpr float kTrunkPull = 0.02F;
constexpr float kHoldPull = 0.06F;
constexpr float kLeastWeight = 0.02F;

}  // namespace

float resting_height(const Puppet& puppet, const Touches::Frame& touches, size_t part) {
  const float own = puppet.parts[part].rest_height;
  if (own == 0) return touches.parts[part].height;
  const Touch& other_end = touches.parts[kind_of(part) == kHeel ? part + 1 : part - 1];
  return touches.parts[part].height + own * other_end.rests;
}

void wish_heights(PuppetPose& pose, const Touches::Frame& touches, bool feet_only,
                  SmoothSolver& solver) {
  const Puppet& puppet = pose.puppet();
  for (size_t part = 0; part < kBodyParts; ++part) {
    if (feet_only && !is_foot(part)) continue;
    // A leg with no foot stands on its one end.
    const bool is_peg = kind_of(part) == kHeel && puppet.parts[part + 1].clusters.empty();
    const size_t like =
        is_peg && touches.parts[part + 1].rests > touches.parts[part].rests ? part + 1 : part;
    const Touch& touch = touches.parts[like];
    const bool rests = touch.rests > kLeastWeight;
    const PuppetPose::Lowest lowest =
        pose.lowest(part, rests ? INFINITY : touches.floor + kNearFloorMetres * puppet.size);
    if (lowest.point == nullptr) continue;
    Constraint wish =
        pose.moving(puppet.bones[lowest.bone].piece, pose.place(lowest), simd::F32x4{0, 1, 0, 0});
    wish.key = static_cast<uint8_t>(kFloorKeys + part);
    const float goal = rests ? resting_height(puppet, touches, like) : touches.floor;
    wish.shortfall = goal - lowest.height;
    wish.most_push = INFINITY;
    wish.most_pull =
        (part < kKnee ? kTrunkPull : kLimbPull) * touch.rests * touch.rests * puppet.size;
    solver.add(wish);
  }
}

HeldPoint held_point(const PuppetPose& pose, size_t part, const Touches::Frame& touches) {
  const BodyPart kind = kind_of(part);
  const LimbKind limb_kind = kind == kBack || kind >= kElbow ? kArm : kLeg;
  if (part < kKnee)
    return {(pose.at(limb_of(0, limb_kind), kUpper) + pose.at(limb_of(1, limb_kind), kUpper)) / 2,
            kTrunkPiece};
  const size_t limb = limb_of(side_of(part), limb_kind);
  if (kind == kKnee || kind == kElbow) return {pose.at(limb, kLower), piece_of(limb, kUpper)};
  const simd::F32x4 end = pose.at(limb, kEnd);
  return {kind == kPalm ? end : end + (pose.tip(limb) - end) * touches.on_ball[side_of(part)],
          piece_of(limb, kEnd)};
}

void wish_hold(const PuppetPose& pose, size_t part, const Touches::Frame& touches,
               SmoothSolver& solver) {
  const HeldPoint point = held_point(pose, part, touches);
  const float weight = touches.parts[part].holds;
  for (const int axis : {0, 2}) {
    Constraint wish = pose.moving(point.piece, point.at,
                                  axis == 0 ? simd::F32x4{1, 0, 0, 0} : simd::F32x4{0, 0, 1, 0});
    wish.key = static_cast<uint8_t>(kHoldKeys + 2 * part + axis / 2);
    wish.most_pull = wish.most_push = kHoldPull * weight * weight * weight;
    solver.add(wish);
  }
}

void wish_natural_bends(const PuppetPose& pose, const Correction& correction,
                        SmoothSolver& solver) {
  for (size_t limb = 0; limb < 4; ++limb) {
    const auto [sine, cosine] = pose.bend(limb);
    if (cosine < 0.5) continue;
    // Up to straight, or up to how it was.
    const float slack = std::max(sine, correction[swing_block(limb)][3]);
    solver.add({.gradient = {simd::F32x4{0, 0, 0, 1}},
                .blocks = {swing_block(limb)},
                .key = static_cast<uint8_t>(kBendKeys + limb),
                .shortfall = -slack,
                .most_push = INFINITY});
  }
}

}  // namespace marrow
