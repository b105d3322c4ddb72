#include "contacts/puppet_pose.h"

#include <cmath>

namespace marrow {
namespace {

using simd::F32x4;

constexpr F32x4 kXyz{1, 1, 1, 0};

/// Nearly the turn by a vector's length about it, with no trigonometry.
F32x4 turn_by(F32x4 vector) {
  vector[3] = 2;
  return vector / std::sqrt(simd::dot(vector, vector));
}

}  // namespace

void PuppetPose::set(std::span<const Quat> worlds, const Vec3& root, const Correction& correction) {
  worlds_ = worlds;
  turns_[kTrunkPiece] = turn_by(correction[kTrunkTurn]);
  turns_[kHeadPiece] = turn_by(correction[kHeadTurn]);
  for (size_t i = 0; i < 4; ++i) {
    const Puppet::Limb& limb = puppet_.limbs[i];
    const auto world = [&](LimbJoint joint) {
      return simd::from_quat(worlds[puppet_.bones[limb.bones[joint]].joint]);
    };
    const F32x4 swing = correction[swing_block(i)];
    const F32x4 end = correction[end_block(i)];
    const F32x4 hinge = simd::rotate(world(kUpper), limb.hinge);
    const F32x4 whole = turn_by(swing);
    // Each bone takes half of the bend, so that the limb shortens and does not swing.
    const F32x4 half = turn_by(hinge * (swing[3] / 2));
    hinges_[i] = simd::rotate(whole, hinge);
    turns_[piece_of(i, kUpper)] = simd::multiply(whole, simd::conjugate(half));
    turns_[piece_of(i, kLower)] = simd::multiply(whole, half);
    if (i % 2 == kArm) {
      turns_[piece_of(i, kEnd)] = turn_by(end);
      continue;
    }
    end_hinges_[i] = simd::rotate(world(kEnd), limb.end_hinge);
    turns_[piece_of(i, kEnd)] = turn_by(end_hinges_[i] * end[0]);
    turns_[piece_of(i, kToesPiece)] = turn_by(end_hinges_[i] * (end[0] + end[1]));
  }
  origin_ = {root.x(), 0, root.z()};
  bones_[0].at = F32x4{0, static_cast<float>(root.y()), 0, 0} + correction[kShift];
  posed_ = 0;
  pose_bones(puppet_.first_finger);
}

void PuppetPose::pose_bones(size_t end) {
  for (; posed_ < end; ++posed_) {
    const Puppet::Bone& bone = puppet_.bones[posed_];
    Posed& own = bones_[posed_];
    own.rotation = simd::multiply(turns_[bone.piece], simd::from_quat(worlds_[bone.joint]));
    if (posed_ > 0) own.at = place(bone.parent, bone.offset);
    own.height = simd::row_y(own.rotation);
    own.height[3] = own.at[1];
  }
}

void PuppetPose::turn_joints(std::span<Quat> worlds) const {
  std::array<Quat, kPieces> turns;
  for (size_t piece = 0; piece < kPieces; ++piece)
    turns[piece] =
        Quat(turns_[piece][3], turns_[piece][0], turns_[piece][1], turns_[piece][2]).normalized();
  for (const Puppet::Bone& bone : puppet_.bones)
    worlds[bone.joint] = turns[bone.piece] * worlds[bone.joint];
}

std::array<float, 2> PuppetPose::bend(size_t limb) const {
  const F32x4 upper = at(limb, kLower) - at(limb, kUpper);
  const F32x4 lower = at(limb, kEnd) - at(limb, kLower);
  const float lengths = std::sqrt(simd::dot(upper, upper) * simd::dot(lower, lower)) + 1e-12F;
  return {simd::dot(simd::cross(upper, lower), hinges_[limb]) / lengths,
          simd::dot(upper, lower) / lengths};
}

PuppetPose::Lowest PuppetPose::lowest(size_t index, float limit) {
  const Puppet::Part& part = puppet_.parts[index];
  Lowest found{limit};
  if (at(part.anchor)[1] - part.reach > limit) return found;
  if (part.needs_fingers) pose_fingers();
  for (const Puppet::Cluster& cluster : part.clusters) {
    float least = found.height + cluster.padding;
    const F32x4 main = bones_[cluster.bound.bone].height;
    if (simd::dot(main, cluster.bound.centre) + main[3] - cluster.bound.radius > least) continue;
    const Puppet::Share* first = cluster.shares.data();
    F32x4 sum{};
    for (const Puppet::Share& share : cluster.shares) {
      sum += bones_[share.bone].height * share.point;
      if (!share.is_last) continue;
      if (const float height = simd::sum(sum); height < least) {
        least = height;
        found = {height - cluster.padding, first, cluster.bound.bone};
      }
      first = &share + 1;
      sum = F32x4{};
    }
  }
  return found;
}

F32x4 PuppetPose::place(const Lowest& lowest) const {
  F32x4 sum{};
  for (const Puppet::Share* share = lowest.point;; ++share) {
    sum += simd::rotate(rotation(share->bone), share->point * kXyz) +
           at(share->bone) * share->point[3];
    if (share->is_last) return sum;
  }
}

Constraint PuppetPose::moving(size_t piece, F32x4 point, F32x4 way) const {
  Constraint wish{.gradient = {way}, .blocks = {kShift, kTrunkTurn, kHeadTurn, kHeadTurn}};
  const auto lever = [&](F32x4 from, F32x4 to) { return simd::cross(to - from, way); };
  if (piece < kFirstLimbPiece) {
    const F32x4 joint = piece == kHeadPiece ? at(puppet_.neck) : point;
    wish.gradient[1] = lever(at(0), joint);
    wish.gradient[2] = lever(joint, point);
    return wish;
  }
  const size_t limb = (piece - kFirstLimbPiece) / 4;
  const size_t along = (piece - kFirstLimbPiece) % 4;
  const F32x4 middle = along >= kLower ? at(limb, kLower) : point;
  const F32x4 end = along >= kEnd ? at(limb, kEnd) : point;
  const F32x4 upper = lever(at(limb, kUpper), middle);
  const F32x4 lower = lever(middle, end);
  const F32x4 beyond = lever(end, point);
  wish.blocks[2] = swing_block(limb);
  wish.blocks[3] = end_block(limb);
  wish.gradient[2] = upper + lower;
  wish.gradient[2][3] = simd::dot(lower - upper, hinges_[limb]) / 2;
  if (limb % 2 == kArm) {
    wish.gradient[1] = lever(at(0), at(limb, kUpper));
    wish.gradient[3] = beyond;
    return wish;
  }
  wish.gradient[3][0] = simd::dot(beyond, end_hinges_[limb]);
  if (along == kToesPiece)
    wish.gradient[3][1] = simd::dot(lever(at(puppet_.limbs[limb].toes), point), end_hinges_[limb]);
  return wish;
}

}  // namespace marrow
