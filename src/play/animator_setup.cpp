// What an animator does now and then. Its work on every frame is in animator.cpp.
#include "play/animator.h"

#include <algorithm>

namespace marrow {

Animator::Animator(std::shared_ptr<const Armature> armature)
    : armature_(std::move(armature)),
      weight_count_(armature_->nodes.weight_count),
      rest_(armature_->nodes.rest),
      pose_(rest_),
      work_(rest_),
      worlds_(armature_->nodes.size()) {}

void Animator::take_new_weights() {
  if (weight_count_ == armature_->nodes.weight_count) return;
  weight_count_ = armature_->nodes.weight_count;
  for (LocalPose* each : {&rest_, &pose_}) each->resize_weights(armature_->nodes.weight_count);
  std::vector<float> driven = std::move(work_.driven);
  work_ = Workspace(rest_);
  std::ranges::copy(driven, work_.driven.begin());
  for (Mixer& member : members) {
    for (Layer& layer : member.layers) extend_mask(layer);
  }
}

void Animator::extend_mask(Layer& layer) const {
  if (layer.mask.empty()) return;
  layer.mask.resize(rest_.slots().size());
  const size_t first = rest_.slot(Channel::kWeight, 0);
  const std::span<const int32_t> owners = armature_->weight_owners;
  for (size_t i = 0; i < std::min(owners.size(), layer.mask.size() - first); ++i) {
    layer.mask[first + i] = layer.mask[owners[i]];
  }
}

Layer& Animator::add_layer(size_t member, uint32_t id, std::span<const float> node_mask) {
  if (member >= members.size()) members.resize(member + 1);
  Layer& layer = members[member].layers.emplace_back();
  layer.id = id;
  if (node_mask.empty()) return layer;
  layer.mask.resize(rest_.slot(Channel::kWeight, 0));
  for (const Channel channel : {Channel::kRotation, Channel::kTranslation, Channel::kScale}) {
    std::ranges::copy(node_mask, &layer.mask[rest_.slot(channel, 0)]);
  }
  extend_mask(layer);
  return layer;
}

void Animator::change_inertially(size_t member, double seconds, FunctionRef<void()> change) {
  Mixer& mixer = members[member];
  Workspace work(rest_);
  std::vector<LocalPose> poses(4, rest_);
  for (size_t i = 0; i < poses.size(); ++i) {
    if (i == 2) {
      change();
      mixer.inertia.reset();
    }
    mixer.apply(poses[i], work, i % 2 == 0 ? 0 : Inertia::kLookAheadSeconds);
  }
  mixer.inertia = std::make_unique<Inertia>(std::span(poses).first<2>(), std::span(poses).last<2>(),
                                            mixer.velocity, seconds);
}

void Animator::remove(const BoundClip& clip) {
  for (Mixer& member : members) {
    for (Layer& layer : member.layers) layer.remove(clip);
  }
}

void Animator::listen(uint32_t kinds) {
  events.wanted = kinds | bit_of(EventKind::kReturned);
  if ((kinds & bit_of(EventKind::kFootstep)) == 0) return;
  for (const Mixer& member : members) {
    for (const Layer& layer : member.layers) {
      for (const Action& action : layer.actions()) {
        for (const ActionClip& clip : action.clips) clip.playhead.clip().gait();
      }
    }
  }
}

void Animator::pose_stand_ins() {
  for (const NormalisedBone& each : armature_->normalised) {
    if (each.stand_in == kNoJoint) continue;
    const Trs local = each.normalised(pose_.trs(each.bone));
    const auto write = [&](Channel channel, simd::F32x4 value) {
      if (work_.driven[pose_.slot(channel, each.bone)] == 0) return;
      pose_.at(channel, each.stand_in) = value;
      work_.driven[pose_.slot(channel, each.stand_in)] = 1;
    };
    write(Channel::kRotation, to_simd(local.rotation));
    if (each.is_hips) write(Channel::kTranslation, to_simd(local.translation));
  }
}

}  // namespace marrow
