#pragma once

#include <memory>

#include "play/gait.h"
#include "play/root_motion.h"

namespace marrow {

/// How far a clip can take a body from the character's origin, however its joints are turned.
struct ClipExtent {
  float reach = 0;   // of any node
  float growth = 1;  // the most that any node is scaled up from rest
};

ClipExtent extent_of(const LocalPose& pose, const Hierarchy& nodes);

/// A clip made ready for an armature. What only some uses need is measured when first asked for.
class BoundClip {
 public:
  /// With `holds_differences`, the tracks are already offsets from some pose.
  BoundClip(std::shared_ptr<const Armature> on, std::span<const KeyTrack> tracks, double duration,
            bool holds_differences);

  void add_cue(const Cue& cue);
  /// In order of time.
  [[nodiscard]] std::span<const Cue> cues() const { return cues_; }

  /// Fails when the clip moves node 0 itself.
  void prepare_root_motion();
  /// Also adds the footsteps to the cues, once the armature has an anatomy.
  const Gait& gait();
  ClipExtent extent(bool in_place) {
    std::optional<ClipExtent>& known = extents_[in_place ? 1 : 0];
    if (!known) known = measure_extent(in_place);
    return *known;
  }

  std::shared_ptr<const Armature> armature;
  PreparedClip keys;
  LocalPose reference;  // what an additive layer takes away from each sample
  Carrier carrier;
  StepCycle even_cycle;
  bool has_marked_steps = false;  // in place of those that would be measured
  bool is_whole = true;           // it drives each slot fully, or not at all
  uint32_t id = 0;                // for events

 private:
  ClipExtent measure_extent(bool in_place);

  std::vector<Cue> cues_;
  Gait gait_;
  bool has_footsteps_ = false;
  std::array<std::optional<ClipExtent>, 2> extents_;
};

}  // namespace marrow
