#include "base/rotation.h"
#include "import/posed_clip.h"
#include "values.h"

namespace marrow::js {
namespace {

/// The placement, for a performance whose `anchor` is first brought to the origin.
Affine read_standing(Value standing) {
  return read_placement(standing).matrix() * compose({-read_vec3(standing["anchor"])});
}

Value standing_matrix(Value standing, Value own) {
  const Affine matrix = read_standing(standing) * read_matrices(own).at(0);
  return new_matrices({&matrix, 1});
}

void stand_points(Value points, Value standing) {
  const Affine matrix = read_standing(standing);
  std::vector<float> values = read_array<float>(points);
  for (size_t i = 0; i < values.size(); i += 3) {
    store_vec3(matrix * load_vec3(&values[i]), &values[i]);
  }
  copy_into(points, view(std::span(values)));
}

/// One frame as SMPL has it, seen from a camera: each joint's axis-angle, then the translation.
/// `pelvis` is in the world, and `rest_pelvis` in the model's own frame.
Value smpl_in_camera(Value rotations, Value pelvis, Value rest_pelvis, Value standing, Value rows) {
  Affine to_camera;
  to_camera.matrix() =
      Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(read_array<double>(rows).data());
  const Placement placement = read_placement(standing);
  std::vector<Quat> turns = read_array<Quat>(rotations);
  turns.at(0) = Quat(Mat3(to_camera.linear())) *
                rotation_about(Vec3::UnitY(), placement.yaw_degrees) * turns.at(0);
  std::vector<Vec3> values;
  values.reserve(turns.size());
  for (const Quat& turn : turns) values.push_back(vector_from_rotation(turn));
  values.emplace_back(to_camera * read_vec3(pelvis) - read_vec3(rest_pelvis) * placement.scale);
  return new_array(values);
}

}  // namespace

EMSCRIPTEN_BINDINGS(posing) {
  expose<smpl_in_camera>("smplInCamera");
  expose<standing_matrix>("standingMatrix");
  expose<stand_points>("standPoints");
}

}  // namespace marrow::js
