#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ik/fly/slot_pose.h"

namespace marrow::fly {

/// A pack's mesh, ready to pose. Where faces of two colours share a vertex it is doubled, after the
/// file's own vertices, so that each vertex has one colour.
class Overlay {
 public:
  Overlay(MeshArchive mesh, std::vector<Chain> chains);

  void hide(std::span<const int32_t> parts);

  /// Returns whether `faces()` changed. A vertex that is not drawn goes to one that is, so that it
  /// changes no bounds.
  bool pose(const OverlayPose& pose, bool with_normals);

  [[nodiscard]] std::span<const float> positions() const { return unpadded(positions_); }
  [[nodiscard]] std::span<const float> normals() const { return unpadded(normals_); }
  [[nodiscard]] std::span<const uint8_t> colours() const { return colours_; }
  /// Those that are neither hidden nor on a piece that could not be placed.
  [[nodiscard]] std::span<const uint32_t> faces() const { return drawn_faces_; }
  /// The least and the greatest corner of what is drawn.
  [[nodiscard]] const std::array<Vec3, 2>& bounds() const { return bounds_; }

 private:
  /// Four floats are moved for each vertex, so these arrays end in a spare one.
  static std::span<const float> unpadded(const std::vector<float>& values) {
    return std::span(values).first(values.size() - 1);
  }
  void colour_vertices();
  void find_normals();
  void choose_faces();

  MeshArchive mesh_;
  std::vector<Chain> chains_;
  std::vector<Vec3> bone_tips_;
  std::vector<float> rest_normals_;
  std::vector<uint8_t> colours_;
  std::vector<int32_t> hidden_parts_;  // sorted
  std::vector<bool> placed_slots_;     // as of the last choice of faces
  std::vector<uint8_t> drawn_vertices_;
  std::vector<uint32_t> drawn_faces_;
  std::vector<float> positions_;
  std::vector<float> normals_;
  std::array<Vec3, 2> bounds_{Vec3::Zero(), Vec3::Zero()};
};

}  // namespace marrow::fly
