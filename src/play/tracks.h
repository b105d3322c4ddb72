#pragma once

#include <string>
#include <vector>

#include "model/clip.h"
#include "model/pose.h"

namespace marrow {

/// The keys of one channel of one node, or of one weight. Outside its times, a track holds
/// its end values.
struct KeyTrack {
  std::string name;  // for messages
  uint32_t node;
  Channel channel;
  bool stepped;               // each key holds until the next
  std::vector<float> times;   // seconds
  std::vector<float> values;  // keys x width
  bool is_choice = false;     // of a weight; see LocalPose

  [[nodiscard]] size_t width() const {
    return channel == Channel::kRotation ? 4 : channel == Channel::kWeight ? 1 : 3;
  }
  [[nodiscard]] bool is_constant() const;
};

/// Fails with `bad-argument` on lengths that disagree, times out of order or an unusable value.
void check_track(const KeyTrack& track, const Hierarchy& nodes);

/// Replaces glTF's cubic keys (in-tangent, value, out-tangent) by straight stretches.
void straighten_spline(KeyTrack& track);

/// One weight out of a track that has `count` of them in each key.
KeyTrack weight_column(const KeyTrack& track, size_t column, size_t count);

/// A clip's tracks, for the joints whose node is not kNoJoint. Each quaternion is on the side of
/// the one before. A mirror is put on the axes where the node's own scale, in `node_scales`, has
/// it.
std::vector<KeyTrack> tracks_of(const Clip& clip, std::span<const int32_t> node_of_joint,
                                std::span<const Vec3> node_scales = {});

}  // namespace marrow
