#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/pose.h"

namespace marrow {

using Vec4 = Eigen::Vector4d;

/// A node's rotation, translation or scale, with a key on every frame.
struct DenseTrack {
  int32_t node;
  Channel channel;
  std::vector<float> values;

  [[nodiscard]] size_t width() const { return channel == Channel::kRotation ? 4 : 3; }
  [[nodiscard]] Vec4 at(size_t frame) const {
    const float* value = &values[frame * width()];
    return {value[0], value[1], value[2], width() == 4 ? value[3] : 0};
  }
};

/// Ascending frames that have keys.
using Timeline = std::vector<uint32_t>;

/// From one key up to all frames, each holding the one before it and the frames that it misses
/// most. Tracks that share a few timelines are smaller, and quicker to play, than with one each.
/// `levers` are how far a unit of each track's value moves the body.
std::vector<Timeline> nested_timelines(std::span<const DenseTrack> tracks,
                                       std::span<const double> levers, size_t frames);

}  // namespace marrow
