#pragma once

#include "humanoid/clip_analysis.h"

namespace marrow {

/// A copy of a clip in the world's axes, for an edit to work on, with what its numbers mean.
struct EditedClip {
  EditedClip(Clip given, const SourceHints& hints);

  /// A role's joint, unless the body has only a stand-in for it.
  [[nodiscard]] int32_t real(int32_t joint) const {
    return joint < std::ssize(clip.skeleton.parents) ? joint : kNoJoint;
  }
  /// A leg's length, or else a guess at it from the units.
  [[nodiscard]] double leg() const;

  /// Gives a joint a translation track, if it has none.
  void free_translation(int32_t joint);
  /// Of a joint that has such a track.
  Vec3& translation(size_t frame, int32_t joint);
  Quat& rotation(size_t frame, int32_t joint) {
    return clip.rotations[frame * clip.skeleton.size() + joint];
  }

  Clip clip;
  ClipAnalysis analysis;
  /// The joints whose translation moves, while none above them does.
  std::vector<int32_t> carriers;
  /// The lowest joint that has all of a humanoid below it; else the first carrier, or joint 0.
  int32_t pelvis = 0;
};

}  // namespace marrow
