#pragma once

#include <vector>

#include "arrays.h"
#include "camera/boxes.h"
#include "camera/camera.h"
#include "camera/framing.h"

namespace marrow::js {

/// From `{R, kx, ky}`.
inline SupportFinder read_support_finder(Value view) {
  return {read_mat3(view["R"]), {number(view, "kx"), number(view, "ky")}};
}

inline Value new_support(const SupportFinder& finder) {
  return new_array(std::span(finder.support().data(), Support::SizeAtCompileTime));
}

inline Box read_box(Value box) { return {read_vec3(box["min"]), read_vec3(box["max"])}; }

inline SceneBox read_scene_box(Value box) {
  return {number(box, "x"), number(box, "z"), number(box, "rot"),
          Vec3(number(box, "sx"), number(box, "sy"), number(box, "sz"))};
}

/// From three rows of the OpenCV matrix, then fx, fy, cx and cy.
inline Projection projection_of(const std::vector<double>& n) {
  Projection projection{.fx = n.at(12), .fy = n.at(13), .cx = n.at(14), .cy = n.at(15)};
  projection.world_to_camera.matrix() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(n.data());
  return projection;
}

}  // namespace marrow::js
