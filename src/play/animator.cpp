#include "play/animator.h"

#include <algorithm>

#include "play/pose_matrices.h"

namespace marrow {

Animator::Animator(Hierarchy nodes)
    : nodes_(std::move(nodes)),
      work_(nodes_),
      pose_(nodes_.rest),
      driven_(pose_.slots().size()),
      changed_(driven_),
      worlds_(nodes_.size()) {}

size_t Animator::add_clip(std::span<const KeyTrack> tracks, double duration,
                          bool holds_differences) {
  auto clip = std::make_shared<const BoundClip>(tracks, duration, holds_differences, nodes_);
  const size_t id = std::ranges::find(clips_, nullptr) - clips_.begin();
  if (id == clips_.size()) clips_.emplace_back();
  clips_[id] = std::move(clip);
  return id;
}

void Animator::remove_clip(size_t id) {
  for (Layer& layer : layers_) layer.remove(*clips_.at(id));
  clips_.at(id).reset();
}

Stride Animator::update(double seconds) {
  changed_ = driven_;
  std::ranges::fill(driven_, 0);
  pose_ = nodes_.rest;
  Stride stride;
  for (Layer& layer : layers_) {
    layer.advance(seconds, stride, work_);
    layer.apply(pose_, work_);
    layer.mark_driven(driven_);
  }
  for (size_t slot = 0; slot < driven_.size(); ++slot) changed_[slot] |= driven_[slot];
  return stride;
}

Stride Animator::update_layer(size_t layer, double seconds) {
  Stride stride;
  layers_[layer].advance(seconds, stride, work_);
  pose_ = nodes_.rest;
  layers_[layer].apply(pose_, work_);
  return stride;
}

void Animator::show(size_t clip_id, double seconds) {
  pose_ = nodes_.rest;
  clip(clip_id)->keys.sample(seconds, pose_);
}

std::span<const simd::Matrix> Animator::worlds(const Affine& placement) {
  world_matrices(pose_, nodes_.parents, to_simd(placement), worlds_);
  return worlds_;
}

FramePoser::FramePoser(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
                       Affine placement)
    : animator_(Hierarchy::of(bones.skeleton())),
      placement_(std::move(placement)),
      frame_time_(clip.frame_time) {
  animator_.add_clip(tracks_of(clip, bone_of_joint, bones.skeleton().rest_scales), 0, false);
}

std::span<const simd::Matrix> FramePoser::at(size_t frame) {
  // Rounded as the keys' times are.
  animator_.show(0, static_cast<float>(static_cast<double>(frame) * frame_time_));
  return animator_.worlds(placement_);
}

}  // namespace marrow
