#pragma once

#include <memory>
#include <vector>

#include "model/character.h"
#include "play/layer.h"

namespace marrow {

/// The engine of all playback: it samples clips, blends layers of them, and gives a pose and its
/// world matrices. Once its clips and layers are there, it allocates nothing.
class Animator {
 public:
  explicit Animator(Hierarchy nodes);
  // Its clips and its workspace point at its hierarchy.
  Animator(const Animator&) = delete;
  Animator& operator=(const Animator&) = delete;
  ~Animator() = default;

  [[nodiscard]] const Hierarchy& nodes() const { return nodes_; }

  /// Returns the clip's id. See BoundClip.
  size_t add_clip(std::span<const KeyTrack> tracks, double duration, bool holds_differences);
  /// Also stops it, on every layer.
  void remove_clip(size_t id);
  [[nodiscard]] const std::shared_ptr<const BoundClip>& clip(size_t id) const {
    return clips_.at(id);
  }

  /// The lowest first.
  std::vector<Layer>& layers() { return layers_; }

  /// Advances and blends all the layers, and returns their root motion.
  Stride update(double seconds);
  /// The same for one layer alone over the rest pose, as a crowd's member is.
  Stride update_layer(size_t layer, double seconds);
  /// Shows one moment of one clip, whatever the layers hold.
  void show(size_t clip_id, double seconds);

  [[nodiscard]] const LocalPose& pose() const { return pose_; }
  /// After update: a flag for each slot of the pose that a clip drives, or has just let go of. The
  /// others are the caller's own to move.
  [[nodiscard]] std::span<const uint8_t> changed() const { return changed_; }

  /// Each node's matrix, in the space where `placement` holds the roots. The span is always the
  /// same.
  std::span<const simd::Matrix> worlds(const Affine& placement);

 private:
  Hierarchy nodes_;
  Workspace work_;
  LocalPose pose_;
  std::vector<std::shared_ptr<const BoundClip>> clips_;
  std::vector<Layer> layers_;
  std::vector<uint8_t> driven_;
  std::vector<uint8_t> changed_;
  std::vector<simd::Matrix> worlds_;
};

/// Steps through the frames of one clip on some bones.
class FramePoser {
 public:
  /// `bone_of_joint` is kNoJoint for a joint that drives nothing. The roots hang from `placement`.
  FramePoser(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
             Affine placement);

  /// Each bone's world matrix. Valid until the next call.
  std::span<const simd::Matrix> at(size_t frame);

 private:
  Animator animator_;
  Affine placement_;
  double frame_time_;
};

}  // namespace marrow
