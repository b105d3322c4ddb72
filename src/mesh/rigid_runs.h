#pragma once

#include "mesh/skin.h"

namespace marrow {

/// A quicker way to all of a skin's positions, while its bind pose does not change.
///
/// Heads, armour and robots have long runs of vertices that follow one bone. Those are skinned four
/// at a time, straight into their places, and only the other vertices go by way of the points.
class RigidRuns {
 public:
  /// The skin must outlast this.
  explicit RigidRuns(Skin& skin);

  [[nodiscard]] size_t size() const { return runs_.size(); }

  /// The palette must last until the positions have been written.
  void pose(Palette palette);
  /// As Skin::write_positions.
  void write_positions(size_t first, std::span<float> out) const;

 private:
  struct Run {
    size_t first_vertex;
    size_t end_vertex;
    size_t bone;
    size_t first_rest;  // of all its x, then all its y and all its z
  };

  Skin& skin_;
  Palette palette_;
  std::vector<Run> runs_;
  std::vector<float> rest_;
  std::vector<uint8_t> is_loose_;  // by patch: it has a vertex that is in no run
};

}  // namespace marrow
