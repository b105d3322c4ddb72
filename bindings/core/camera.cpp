#include "camera_values.h"

namespace marrow::js {
namespace {

Value rotation_of(double yaw, double pitch) { return new_mat3(camera_rotation(yaw, pitch)); }

/// Three rows of four.
Value view_matrix(Value rotation, Value position, bool open_cv) {
  const Affine matrix = world_to_camera(read_mat3(rotation), read_vec3(position),
                                        open_cv ? ViewAxes::kOpenCv : ViewAxes::kOpenGl);
  const Eigen::Matrix<double, 3, 4, Eigen::RowMajor> rows = matrix.matrix();
  return new_array(std::span(rows.data(), 12));
}

Value support_of(Value points, Value view) {
  SupportFinder finder = read_support_finder(view);
  for (const Vec3& point : read_array<Vec3>(points)) finder.add(point);
  return new_support(finder);
}

Value solve_placement(Value support, Value view, double min_depth) {
  const CameraPlacement placement =
      place_camera(Support::Map(read_array<double>(support).data()), read_mat3(view["R"]),
                   {number(view, "kx"), number(view, "ky")}, min_depth);
  return new_object({{"position", new_vec3(placement.position)},
                     {"rotated", new_vec3(placement.rotated)},
                     {"bindingAxis", static_cast<double>(placement.binding_axis)}});
}

void project(Value points, Value camera, Value out) {
  const Projection projection = projection_of(read_array<double>(camera));
  std::vector<Vec3> values = read_array<Vec3>(points);
  for (Vec3& value : values) value = projection(value);
  copy_into(out, view(std::span(values)));
}

Value contact_of(Value points, Value box_value) {
  const Box box = read_box(box_value);
  BoxContact contact;
  uint32_t index = 0;
  for (const Vec3& point : read_array<Vec3>(points))
    contact.add(signed_distance(box, point), index++);
  return new_object({{"minSignedDistance", contact.min_signed_distance},
                     {"closestIndex", contact.closest_index},
                     {"insideCount", contact.inside_count},
                     {"count", index}});
}

Value scene_box_corners(Value box) { return new_array(read_scene_box(box).corners()); }

}  // namespace

EMSCRIPTEN_BINDINGS(camera) {
  expose<focal_px_from_mm>("focalPxFromMm");
  expose<focal_mm_from_px>("focalMmFromPx");
  expose<fov_degrees_from_focal>("fovFromFocal");
  expose<focal_from_fov>("focalFromFov");
  expose<margin_slope>("marginSlope");
  expose<rotation_of>("cameraRotation");
  expose<view_matrix>("viewMatrix");
  expose<support_of>("supportOfPoints");
  expose<solve_placement>("placeCamera");
  expose<project>("projectPoints");
  expose<contact_of>("boxContact");
  expose<scene_box_corners>("sceneBoxCorners");
}

}  // namespace marrow::js
