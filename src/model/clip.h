#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/skeleton.h"

namespace marrow {

/// A skeleton in motion, in its source's own units and axes.
struct Clip {
  Skeleton skeleton;
  size_t frame_count = 0;
  double frame_time = 0;        // seconds
  std::vector<Quat> rotations;  // frames x joints, each in its parent's frame
  // Most joints stay at their offset, so only those that move have a translation track.
  std::vector<int32_t> translated_joints;  // ascending
  std::vector<Vec3> translations;          // frames x translated_joints, in place of the offset
  std::vector<int32_t> scaled_joints;      // ascending
  std::vector<Vec3> scales;                // frames x scaled_joints, in place of the rest scale

  [[nodiscard]] std::span<const Quat> rotations_at(size_t frame) const {
    return std::span(rotations).subspan(frame * skeleton.size(), skeleton.size());
  }
  /// Whether no joint is turned at rest, or ever scaled. See to_world_axes.
  [[nodiscard]] bool has_world_axes() const {
    return skeleton.rest_rotations.empty() && skeleton.rest_scales.empty() && scales.empty();
  }
  /// Every joint's transform in its parent's frame.
  [[nodiscard]] std::vector<Trs> locals_at(size_t frame) const;
};

/// Fails past the limits on a clip's frames, frame time or total size.
void check_clip_size(size_t frames, size_t joints, double frame_time);

/// Checks a clip that a caller built, and normalises its rotations.
void check_and_normalise(Clip& clip);

/// Every joint's translation in its parent's frame, one frame at a time.
class TranslationReader {
 public:
  explicit TranslationReader(const Clip& clip) : clip_(&clip), current_(clip.skeleton.offsets) {}

  /// Valid until the next call.
  std::span<const Vec3> at(size_t frame);

 private:
  const Clip* clip_;
  std::vector<Vec3> current_;
};

/// Forward kinematics of one frame at a time, into buffers that it reuses. It takes no account of
/// scales.
class WorldPose {
 public:
  /// With `wanted`, it poses only those joints and the ones above them.
  explicit WorldPose(const Clip& clip, std::span<const int32_t> wanted = {});

  void move_to(size_t frame);
  [[nodiscard]] std::span<const Quat> rotations() const { return rotations_; }
  [[nodiscard]] std::span<const Vec3> positions() const { return positions_; }

 private:
  const Clip* clip_;
  std::vector<int32_t> joints_;
  TranslationReader translations_;
  std::vector<Quat> rotations_;
  std::vector<Vec3> positions_;
};

/// World positions, frames x joints.
std::vector<Vec3> joint_positions(const Clip& clip);

}  // namespace marrow
