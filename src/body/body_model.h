#pragma once

#include "body/body_file.h"
#include "mesh/skin.h"

namespace marrow {

/// A body prepared for posing.
///
/// Its vertices are built up in layers: shape, expression, the correctives of hands and face, and
/// those of the body. Each of the first three is kept until its own weights change.
class BodyModel {
 public:
  explicit BodyModel(BodyFile file);

  [[nodiscard]] const BodyFile& file() const { return file_; }
  [[nodiscard]] size_t joint_count() const { return file_.skeleton.size(); }
  [[nodiscard]] size_t coefficient_count() const {
    return file_.shape.count() + file_.expression.count();
  }
  /// The most frames that one call poses.
  [[nodiscard]] size_t block_frames() const { return block_frames_; }

  /// `coefficients` has the betas and then the expression. `kimodo_joints` puts SMPL-X's first 22
  /// rest joints where Kimodo's skeleton has them.
  void set_shape(std::span<const float> coefficients, bool kimodo_joints);

  /// Other vertices for the shapes to start from or, if there are none, the model's own again.
  void set_template(std::span<const float> positions);

  /// Each joint at rest, in its parent's frame.
  [[nodiscard]] std::span<const Vec3> offsets() const { return offsets_; }

  /// Poses a block of frames, laid out as a BodyMotion's. It normalises the rotations in place.
  void pose(std::span<Quat> rotations, std::span<const Vec3> translations);

  /// xyz of a frame of the last block. These stay in one place for the model's life.
  [[nodiscard]] std::span<const float> vertices(size_t frame) const;
  [[nodiscard]] std::span<const float> joints(size_t frame) const;

  /// The lowest y of the mesh with no joint turned and the root at the origin.
  double sole_height();

  [[nodiscard]] std::vector<uint32_t> heaviest_joints() const { return heaviest_bones(file_.mesh); }

 private:
  /// The vertices after one set of directions, and the weights that gave them.
  struct Layer {
    std::vector<float> weights;
    std::vector<float> vertices;
    bool is_stale = true;

    /// Whether anything changed.
    bool update(const Directions& directions, std::span<const float> base,
                std::span<const float> wanted);
  };

  void regress_joints();
  void add_correctives(std::span<const Quat> rotations, std::span<float> out);
  void pose_joints(std::span<const Quat> rotations, std::span<const Vec3> translations,
                   std::span<float> out);

  BodyFile file_;
  Skin skin_;
  size_t row_width_;
  size_t block_frames_;
  std::vector<float> template_;
  Layer shaped_;
  Layer expressed_;
  Layer handed_;
  bool kimodo_joints_ = false;
  std::vector<Vec3> offsets_;
  std::vector<Vec3> rest_joints_;
  std::vector<Affine> bind_inverses_;
  std::vector<Affine> worlds_;
  std::vector<simd::Matrix> palette_;
  std::vector<float> body_weights_;
  std::vector<float> hand_weights_;
  std::vector<float> vertices_;
  std::vector<float> joints_;
};

}  // namespace marrow
