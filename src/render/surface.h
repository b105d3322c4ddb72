#pragma once

#include <optional>
#include <span>
#include <vector>

#include "camera/boxes.h"
#include "camera/framing.h"
#include "mesh/morphs.h"
#include "model/character.h"
#include "render/lanes.h"

namespace marrow::render {

/// A triangle mesh in its current pose. A character's equal vertices share one point, and skinning
/// waits until a point is needed. A point that is not finite hides its faces.
class Surface {
 public:
  /// A mesh that `set_vertices` moves. Without normals, smooth ones are made.
  Surface(std::span<const float> positions, std::span<const float> normals,
          std::vector<uint32_t> faces);
  /// A character at rest, that `set_bones` moves.
  explicit Surface(const Character& character);

  [[nodiscard]] size_t vertex_count() const { return point_of_vertex_.size(); }
  [[nodiscard]] size_t point_count() const { return positions_.size() / 3; }
  [[nodiscard]] size_t face_count() const { return vertex_faces_.size() / 3; }
  /// How often it has been moved.
  [[nodiscard]] uint64_t moves() const { return moves_; }
  /// The diagonal of its box at rest.
  [[nodiscard]] float rest_size() const { return rest_size_; }
  [[nodiscard]] std::span<const uint32_t> vertex_faces() const { return vertex_faces_; }
  [[nodiscard]] std::span<const uint32_t> point_faces() const { return point_faces_; }

  void set_vertices(std::span<const float> positions, std::span<const float> normals);
  /// Each bone's world matrix.
  void set_bones(std::span<const simd::Matrix> bones);
  /// A weight for each of a character's morphs.
  void set_morphs(std::span<const float> weights);
  /// Keeps the present pose as `next_position`.
  void mark_next();

  /// Brings `position`, and `normal` if asked, up to date.
  void update(bool with_normals);
  /// The fourth lane of these means nothing.
  [[nodiscard]] F32x4 position(size_t point) const { return simd::load(&positions_[point * 3]); }
  [[nodiscard]] F32x4 normal(size_t point) const { return simd::load(&normals_[point * 3]); }
  [[nodiscard]] bool has_next() const { return !next_positions_.empty(); }
  [[nodiscard]] F32x4 next_position(size_t point) const {
    return simd::load(&next_positions_[point * 3]);
  }

  void add_to(SupportFinder& finder);
  BoxContact contact(const Box& box);
  std::vector<float> vertices();

 private:
  void allocate(size_t points);
  void make_normals();

  std::optional<Skin> skin_;
  std::optional<Morphs> morphs_;
  std::vector<simd::Matrix> bind_inverses_;
  std::vector<simd::Matrix> palette_;
  std::vector<uint32_t> point_of_vertex_;
  std::vector<uint32_t> vertex_faces_;
  std::vector<uint32_t> point_faces_;
  std::vector<float> positions_;  // with one spare float, so that the last loads as a vector
  std::vector<float> normals_;
  std::vector<float> next_positions_;
  uint64_t moves_ = 0;
  float rest_size_ = 0;
  bool has_positions_ = false;
  bool has_normals_ = false;
};

}  // namespace marrow::render
