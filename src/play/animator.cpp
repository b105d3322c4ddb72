#include "play/animator.h"

#include <algorithm>

#include "play/pose_matrices.h"

namespace marrow {

Travel Animator::advance(size_t member, double seconds) {
  const bool hears_steps = (events.wanted & bit_of(EventKind::kFootstep)) != 0;
  const std::optional<Anatomy>& body = armature_->anatomy;
  const int32_t thigh = hears_steps && body ? body->legs[0].hinge.node : kNoJoint;
  return members[member].advance(seconds, events, thigh);
}

void Animator::blend(size_t member) {
  std::ranges::copy(rest_.slots(), pose_.slots().begin());
  std::ranges::fill(work_.driven, 0);
  members[member].apply(pose_, work_);
}

std::span<const simd::Matrix> Animator::worlds(const simd::Matrix& placement, int32_t anchor) {
  world_matrices(pose_, armature_->nodes.parents, placement, worlds_, anchor);
  return worlds_;
}

}  // namespace marrow
