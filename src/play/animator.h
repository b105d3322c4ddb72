#pragma once

#include "base/function_ref.h"
#include "play/mixer.h"

namespace marrow {

/// The engine of all playback. It advances and blends the layers of one character, or of each
/// member of a crowd, and gives one pose at a time. Steady playback allocates nothing.
class Animator {
 public:
  explicit Animator(std::shared_ptr<const Armature> armature);

  [[nodiscard]] const Armature& armature() const { return *armature_; }
  /// What no clip drives is as here. It starts as the armature's.
  [[nodiscard]] LocalPose& rest() { return rest_; }
  /// Makes room for the weights that the armature has gained. Needed before a clip plays them.
  void take_new_weights();

  /// `node_mask` has a weight for each node, or is empty.
  Layer& add_layer(size_t member, uint32_t id, std::span<const float> node_mask);
  /// Runs `change`, which starts or stops something, and hides the jump for some seconds.
  void change_inertially(size_t member, double seconds, FunctionRef<void()> change);
  /// Stops it on every layer.
  void remove(const BoundClip& clip);

  /// Sets the kinds of event that are queued, as bits.
  void listen(uint32_t kinds);

  Travel advance(size_t member, double seconds);
  /// Makes a member's the pose.
  void blend(size_t member);

  [[nodiscard]] LocalPose& pose() { return pose_; }
  /// For each slot: above zero if the last blend wrote it. IK raises more.
  [[nodiscard]] std::span<float> driven() { return work_.driven; }

  /// Gives the normalised bones' stand-ins their bones' pose.
  void pose_stand_ins();

  /// Each node's matrix, where `anchor` has that of `placement`; only the nodes below it are right.
  /// With kNoJoint, node 0 hangs from `placement`. The span is always the same.
  std::span<const simd::Matrix> worlds(const simd::Matrix& placement, int32_t anchor = kNoJoint);
  [[nodiscard]] std::span<const simd::Matrix> last_worlds() const { return worlds_; }

  std::vector<Mixer> members;
  EventQueue events;

 private:
  void extend_mask(Layer& layer) const;

  std::shared_ptr<const Armature> armature_;
  size_t weight_count_;
  LocalPose rest_;
  LocalPose pose_;
  Workspace work_;
  std::vector<simd::Matrix> worlds_;
};

}  // namespace marrow
