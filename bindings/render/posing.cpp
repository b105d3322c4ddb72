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

}  // namespace

EMSCRIPTEN_BINDINGS(posing) {
  expose<standing_matrix>("standingMatrix");
  expose<stand_points>("standPoints");
}

}  // namespace marrow::js
