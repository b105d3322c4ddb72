#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace marrow::ik {

/// From frames x keypoints to frames x joints. `joints` holds each keypoint's joint, or -1 to leave
/// it out; a joint with no keypoint gets `absent`.
template <class T>
std::vector<T> in_joint_order(std::span<const T> values, std::span<const int32_t> joints,
                              size_t joint_count, const T& absent) {
  const size_t frames = values.size() / joints.size();
  std::vector<T> ordered(frames * joint_count, absent);
  for (size_t f = 0; f < frames; ++f) {
    for (size_t k = 0; k < joints.size(); ++k) {
      if (joints[k] >= 0) ordered[f * joint_count + joints[k]] = values[f * joints.size() + k];
    }
  }
  return ordered;
}

}  // namespace marrow::ik
