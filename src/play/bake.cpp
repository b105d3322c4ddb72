#include "play/bake.h"

#include <algorithm>

#include "play/prepared_clip.h"

namespace marrow {

Clip bake_clip(std::span<const KeyTrack> tracks, const Hierarchy& nodes, size_t frame_count,
               double frame_time) {
  check_clip_size(frame_count, nodes.size(), frame_time);
  const PreparedClip prepared(tracks, 0, nodes);
  LocalPose pose = nodes.rest;
  Clip clip{
      .skeleton = {.parents = nodes.parents}, .frame_count = frame_count, .frame_time = frame_time};
  for (size_t node = 0; node < nodes.size(); ++node) {
    clip.skeleton.offsets.push_back(pose.trs(node).translation);
    if (std::ranges::count(prepared.driven_slots(), pose.slot(Channel::kTranslation, node)) > 0) {
      clip.translated_joints.push_back(static_cast<int32_t>(node));
    }
  }
  clip.rotations.reserve(frame_count * nodes.size());
  for (size_t frame = 0; frame < frame_count; ++frame) {
    // Rounded as keys are, so that a frame on a stepped key takes that key.
    prepared.sample(static_cast<float>(static_cast<double>(frame) * frame_time), pose);
    for (size_t node = 0; node < nodes.size(); ++node) {
      clip.rotations.push_back(to_quat(pose.at(Channel::kRotation, node)).normalized());
    }
    for (const int32_t node : clip.translated_joints) {
      clip.translations.push_back(to_vec3(pose.at(Channel::kTranslation, node)));
    }
  }
  return clip;
}

}  // namespace marrow
