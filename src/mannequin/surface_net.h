#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/geometry.h"

namespace marrow {

struct Surface {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<uint32_t> faces;
};

/// Meshes the zero set of a distance field by surface nets (Gibson, 1998): one vertex in each cell
/// that the surface crosses, moved onto it. `place` takes grid coordinates into space, so cells can
/// be finer where there is detail. The surface must not touch the grid's sides.
Surface surface_net(const std::function<double(const Vec3&)>& distance,
                    const std::function<Vec3(const Vec3&)>& place, const Eigen::Vector3i& points);

}  // namespace marrow
