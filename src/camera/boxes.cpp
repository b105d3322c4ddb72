#include "camera/boxes.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/rotation.h"

namespace marrow {
namespace {

/// The least signed distance of any point from `low` to `high`, or less.
double nearest_possible(const Box& box, const Vec3& low, const Vec3& high) {
  const Vec3 excess = (box.min() - high).cwiseMax(low - box.max());
  const double largest = excess.maxCoeff();
  return largest <= 0 ? largest : excess.cwiseMax(0).norm();
}

}  // namespace

double signed_distance(const Box& box, const Vec3& point) {
  if (point.hasNaN()) return std::numeric_limits<double>::quiet_NaN();
  return nearest_possible(box, point, point);
}

void BoxContact::add(double distance, uint32_t index, uint32_t copies) {
  if (distance <= 0) inside_count += copies;
  if (distance < min_signed_distance ||
      (distance == min_signed_distance && std::cmp_less(index, closest_index))) {
    min_signed_distance = distance;
    closest_index = static_cast<int32_t>(index);
  }
}

BoxContact box_contact(const Box& box, Skin& skin, Palette palette) {
  BoxContact contact;
  const std::span<const Skin::Patch> patches = skin.patches();
  if (patches.empty()) return contact;
  std::vector<double> nearest(patches.size());
  for (size_t p = 0; p < patches.size(); ++p) {
    const Bounds bounds = skin.bound(patches[p], palette);
    nearest[p] = nearest_possible(box, to_vec3(bounds.min), to_vec3(bounds.max));
  }
  // Starting with the likeliest patch rules most of the others out.
  const size_t start = std::ranges::min_element(nearest) - nearest.begin();
  for (size_t i = 0; i < patches.size(); ++i) {
    const size_t p = (start + i) % patches.size();
    if (nearest[p] > std::max(0.0, contact.min_signed_distance)) continue;
    size_t point = patches[p].first_point;
    for (const simd::F32x4 position : skin.pose(patches[p], palette)) {
      contact.add(signed_distance(box, to_vec3(position)), skin.first_vertex(point),
                  skin.multiplicity(point));
      ++point;
    }
  }
  return contact;
}

std::array<Vec3, 8> SceneBox::corners() const {
  const Affine to_world =
      compose({Vec3(x, 0, z), rotation_about(Vec3::UnitY(), yaw_degrees), size});
  const Box unit_cube(Vec3(-0.5, 0, -0.5), Vec3(0.5, 1, 0.5));
  std::array<Vec3, 8> result;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = to_world * unit_cube.corner(static_cast<Box::CornerType>(i));
  }
  return result;
}

}  // namespace marrow
