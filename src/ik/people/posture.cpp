#include "ik/people/posture.h"

#include "base/rotation.h"

namespace marrow::ik {
namespace {

// A limb straighter than this shows no plane of bending; from the second it shows it clearly.
constexpr double kStraightDegrees = 10;
constexpr double kBentDegrees = 25;
// A bend across or against the hinge must be this much deeper: joints give, and overstretch.
constexpr double kGiveDegrees = 30;
// A straight limb keeps its twist longer than other joints do, for it will soon bend again.
constexpr double kLimbShare = 0.25;
// Bounds the work on a skeleton of very many branches.
constexpr size_t kMostWitnesses = 16;

Quat about(const Vec3& axis, double radians) { return Quat(Eigen::AngleAxisd(radians, axis)); }

std::vector<bool> blind_joints(const Skeleton& skeleton, const Sightings& sightings) {
  const size_t joints = skeleton.size();
  std::vector<bool> blind(sightings.frame_count() * joints, true);
  for (size_t f = 0; f < sightings.frame_count(); ++f) {
    for (size_t j = joints; j-- > 0;) {
      const bool shows = sightings.has(f, j) || !blind[f * joints + j];
      if (shows && skeleton.parents[j] != kNoJoint) blind[f * joints + skeleton.parents[j]] = false;
    }
  }
  return blind;
}

}  // namespace

Posture::Posture(const SkeletonModel& model, const Sightings& sightings)
    : model_(&model),
      sightings_(&sightings),
      blind_(blind_joints(model.skeleton, sightings)),
      witnesses_(model.skeleton.size()),
      bones_(model.skeleton.size(), Vec3::Zero()),
      limbs_(model.skeleton.size()) {
  const Skeleton& skeleton = model.skeleton;
  const auto joints = static_cast<int32_t>(skeleton.size());
  // The nearest tracked joints below, then the joint itself and the nearest above.
  for (int32_t j = joints - 1; j >= 0; --j) {
    const int32_t parent = skeleton.parents[j];
    if (parent == kNoJoint) continue;
    for (const int32_t witness : sightings.is_tracked(j) ? std::vector{j} : witnesses_[j]) {
      if (witnesses_[parent].size() < kMostWitnesses) witnesses_[parent].push_back(witness);
    }
    const bool is_seen_whole = sightings.is_tracked(j) && sightings.is_tracked(parent);
    if (is_seen_whole && skeleton.offsets[j].norm() > bones_[parent].norm()) {
      bones_[parent] = skeleton.offsets[j];
    }
  }
  std::vector<int32_t> above(joints, kNoJoint);
  for (int32_t j = 0; j < joints; ++j) {
    const int32_t parent = skeleton.parents[j];
    if (parent != kNoJoint) above[j] = sightings.is_tracked(parent) ? parent : above[parent];
    for (const int32_t witness : {j, above[j]}) {
      if (sightings.is_tracked(witness)) witnesses_[j].push_back(witness);
    }
    bones_[j] = unit(bones_[j]);
  }
  for (const HingedLimb& limb : model.limbs) {
    const bool is_chain = is_ancestor(skeleton.parents, limb.upper, limb.lower) &&
                          is_ancestor(skeleton.parents, limb.lower, limb.end);
    if (is_chain && sightings.is_tracked(limb.upper) && sightings.is_tracked(limb.lower) &&
        sightings.is_tracked(limb.end)) {
      limbs_[limb.upper] = &limb;
      witnesses_[limb.upper].push_back(limb.end);
    }
  }
}

bool Posture::is_sure(size_t frame, size_t joint) const {
  return std::ranges::all_of(witnesses_[joint],
                             [&](int32_t witness) { return sightings_->has(frame, witness); });
}

void Posture::relax(size_t frame, double share, std::span<Quat> rotations) const {
  for (size_t j = 0; j < rotations.size(); ++j) {
    if (model_->skeleton.parents[j] == kNoJoint || !is_sure(frame, j)) continue;
    double part = share;
    if (limbs_[j] != nullptr) part *= kLimbShare * (1 - square(*limbs_[j], rotations));
    Quat away = model_->neutral[j].conjugate() * rotations[j];
    if (away.w() < 0) away.coeffs() *= -1;
    if (!bones_[j].isZero()) away.vec() = bones_[j] * away.vec().dot(bones_[j]);
    away.normalize();
    const Quat back(1 - part + part * away.w(), -part * away.x(), -part * away.y(),
                    -part * away.z());
    rotations[j] = (rotations[j] * back).normalized();
  }
}

double Posture::square(const HingedLimb& limb, std::span<Quat> rotations) const {
  const Skeleton& skeleton = model_->skeleton;
  /// The place of a joint and the rotation of its parent, both in the upper joint's frame.
  const auto locate = [&](int32_t joint) {
    std::pair place(skeleton.offsets[joint], Quat::Identity());
    for (int32_t j = skeleton.parents[joint]; j != limb.upper; j = skeleton.parents[j]) {
      place = {skeleton.offsets[j] + rotate(rotations[j], place.first),
               multiply(rotations[j], place.second)};
    }
    return place;
  };
  const auto [middle, between] = locate(limb.lower);
  const Vec3 first = unit(middle);
  const Vec3 second = unit(locate(limb.end).first - middle);
  const Vec3 normal = cross(first, second);
  const double bend = std::atan2(normal.norm(), first.dot(second)) / kRadiansPerDegree;
  const double twist = std::atan2(cross(limb.hinge, normal).dot(first), limb.hinge.dot(normal));
  const double give = kGiveDegrees * smooth_ramp(std::abs(twist) / kRadiansPerDegree, 45, 135);
  const double clarity = smooth_ramp(bend - give, kStraightDegrees, kBentDegrees);
  const Quat turn = about(first, twist * clarity);
  rotations[limb.upper] = multiply(rotations[limb.upper], turn);
  const Quat undo = multiply(between.conjugate(), multiply(turn.conjugate(), between));
  rotations[limb.lower] = multiply(undo, rotations[limb.lower]);
  return clarity;
}

}  // namespace marrow::ik
