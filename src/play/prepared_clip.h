#pragma once

#include <span>
#include <vector>

#include "play/quaternion_block.h"
#include "play/tracks.h"

namespace marrow {

/// A moment between two keys.
struct KeySpan {
  size_t key;
  size_t next;
  double share;
};

/// Outside the times, both keys are the nearest end.
KeySpan keys_around(std::span<const float> times, double time);

/// Tracks laid out for sampling. Those with the same times are searched once, and interpolated four
/// rotations at a time.
class PreparedClip {
 public:
  /// Checks the tracks, and normalises their rotations.
  PreparedClip(std::span<const KeyTrack> tracks, double duration, const Hierarchy& nodes);

  [[nodiscard]] double duration() const { return duration_; }
  /// For each slot of a pose: one if the clip has a track for it, or else zero.
  [[nodiscard]] std::span<const float> drives() const { return drives_; }

  /// A clip of single keys is a pose, which its owner may rewrite: the value of each track in
  /// order, and for each slot how far it is driven.
  [[nodiscard]] std::span<simd::F32x4> pose_values() { return constants_; }
  [[nodiscard]] std::span<float> pose_drives() { return drives_; }

  /// Writes the driven slots, and leaves the others.
  void sample(double time, LocalPose& pose) const;

 private:
  friend class ClipBuilder;

  // Enough to slerp through half a turn to a float's precision.
  static constexpr size_t kMaxSlerpTerms = 24;

  struct Timeline {
    std::vector<float> times;
    bool stepped;
    std::vector<uint32_t> rotation_slots;  // the last repeats, to fill its block
    std::vector<uint32_t> vector_slots;
    std::vector<QuaternionBlock> rotations;  // keys x blocks; neighbours are in one hemisphere
    std::vector<simd::F32x4> vectors;        // keys x vector_slots
    std::vector<uint8_t> slerp_terms;        // how many the gap after each key needs

    void sample(double time, simd::F32x4* slots) const;
  };

  double duration_;
  std::vector<Timeline> timelines_;
  std::vector<simd::F32x4> constants_;
  std::vector<uint32_t> constant_slots_;
  std::vector<float> drives_;
};

}  // namespace marrow
