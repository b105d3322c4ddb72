#pragma once

#include <string>
#include <vector>

#include "motion/clip.h"
#include "play/pose.h"

namespace marrow {

/// The keys of one channel of one node. Outside its times, a track holds its end values.
struct KeyTrack {
  std::string name;  // for messages
  uint32_t node;
  Channel channel;
  bool stepped;               // each key holds until the next
  std::vector<float> times;   // seconds
  std::vector<float> values;  // keys x width

  [[nodiscard]] size_t width() const { return channel == Channel::kRotation ? 4 : 3; }
};

/// Fails with `bad-argument` on lengths that disagree, times out of order or an unusable value.
void check_track(const KeyTrack& track, size_t node_count);

/// A clip's rotations and translations, for the joints whose node is not kNoJoint.
std::vector<KeyTrack> tracks_of(const Clip& clip, std::span<const int32_t> node_of_joint);

}  // namespace marrow
