#include "ik/people/posture.h"

#include "base/rotation.h"

namespace marrow::ik {
namespace {

// Bounds the work on a skeleton of very many branches.
constexpr size_t kMostWitnesses = 16;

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
      bones_(model.skeleton.size(), Vec3::Zero()) {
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
}

bool Posture::is_sure(size_t frame, size_t joint) const {
  return std::ranges::all_of(witnesses_[joint],
                             [&](int32_t witness) { return sightings_->has(frame, witness); });
}

void Posture::relax(size_t frame, double share, std::span<Quat> rotations) const {
  for (size_t j = 0; j < rotations.size(); ++j) {
    if (model_->skeleton.parents[j] == kNoJoint || !is_sure(frame, j)) continue;
    Quat away = model_->neutral[j].conjugate() * rotations[j];
    if (away.w() < 0) away.coeffs() *= -1;
    if (!bones_[j].isZero()) away.vec() = bones_[j] * away.vec().dot(bones_[j]);
    away.normalize();
    const Quat back(1 - share + share * away.w(), -share * away.x(), -share * away.y(),
                    -share * away.z());
    rotations[j] = (rotations[j] * back).normalized();
  }
}

}  // namespace marrow::ik
