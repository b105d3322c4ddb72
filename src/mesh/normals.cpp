#include "mesh/normals.h"

#include "base/geometry.h"
#include "mesh/weld.h"

namespace marrow {

std::vector<float> smooth_normals(std::span<const float> positions,
                                  std::span<const uint32_t> faces) {
  const auto vertex = [&](size_t v) { return load_vec3(&positions[v * 3]); };
  const Welding welding = weld(positions.size() / 3, 3, [&](size_t v, std::span<uint32_t> key) {
    for (size_t axis = 0; axis < 3; ++axis) key[axis] = weld_word(positions[v * 3 + axis]);
  });
  std::vector<Vec3> sums(welding.firsts.size(), Vec3::Zero());
  for (size_t i = 0; i < faces.size(); i += 3) {
    const Vec3 a = vertex(faces[i]);
    const Vec3 normal = (vertex(faces[i + 1]) - a).cross(vertex(faces[i + 2]) - a);
    for (const uint32_t v : faces.subspan(i, 3)) sums[welding.group_of[v]] += normal;
  }
  std::vector<float> normals(positions.size());
  for (size_t v = 0; v < welding.group_of.size(); ++v) {
    store_vec3(sums[welding.group_of[v]].normalized(), &normals[v * 3]);
  }
  return normals;
}

}  // namespace marrow
