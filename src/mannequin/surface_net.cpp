#include "mannequin/surface_net.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace marrow {
namespace {

using Cell = Eigen::Vector3i;
using Field = std::function<double(const Vec3&)>;
using Warp = std::function<Vec3(const Vec3&)>;

// The field may overstate a distance, so only this share of it is skipped unseen.
constexpr double kTrustedShare = 0.6;
constexpr double kGradientStep = 2e-3;
constexpr int kProjectionSteps = 2;

class Net {
 public:
  Net(const Field& distance, const Warp& place, Cell points)
      : distance_(distance),
        place_(place),
        points_(std::move(points)),
        values_(points_.prod()),
        vertex_of_cell_(values_.size(), kNoVertex) {}

  Surface build() && {
    for (int z = 0; z < points_.z(); ++z) {
      for (int x = 0; x < points_.x(); ++x) sample_column(x, z);
    }
    for (int z = 1; z + 1 < points_.z(); ++z) {
      for (int x = 1; x + 1 < points_.x(); ++x) {
        for (int y = 1; y + 1 < points_.y(); ++y) add_quads({x, y, z});
      }
    }
    return std::move(surface_);
  }

 private:
  static constexpr uint32_t kNoVertex = UINT32_MAX;

  [[nodiscard]] size_t index(const Cell& c) const {
    return (static_cast<size_t>(c.z()) * points_.x() + c.x()) * points_.y() + c.y();
  }
  [[nodiscard]] float value(const Cell& c) const { return values_[index(c)]; }

  /// Far from the surface only the sign matters, so one sample stands for many.
  void sample_column(int x, int z) {
    const double spacing = (place_(Vec3(x, 1, z)) - place_(Vec3(x, 0, z))).norm();
    for (int y = 0; y < points_.y();) {
      const double sample = distance_(place_(Vec3(x, y, z)));
      const int run = std::max(1, static_cast<int>(std::abs(sample) * kTrustedShare / spacing) - 1);
      for (const int end = std::min(y + run, points_.y()); y < end; ++y) {
        values_[index({x, y, z})] = static_cast<float>(sample);
      }
    }
  }

  [[nodiscard]] Vec3 gradient(const Vec3& point) const {
    Vec3 sum = Vec3::Zero();
    for (const Vec3& corner : {Vec3(1, -1, -1), Vec3(-1, -1, 1), Vec3(-1, 1, -1), Vec3(1, 1, 1)}) {
      sum += corner * distance_(point + corner * kGradientStep);
    }
    return sum / (4 * kGradientStep);
  }

  [[nodiscard]] Vec3 mean_crossing(const Cell& cell) const {
    Eigen::Vector4d sum = Eigen::Vector4d::Zero();
    for (int corner = 0; corner < 8; ++corner) {
      const Cell from = cell + Cell(corner & 1, corner >> 1 & 1, corner >> 2);
      for (int axis = 0; axis < 3; ++axis) {
        if (from[axis] != cell[axis]) continue;
        const double a = value(from);
        const double b = value(from + Cell::Unit(axis));
        if ((a < 0) == (b < 0)) continue;
        sum += Vec3(from.cast<double>() + Vec3::Unit(axis) * (a / (a - b))).homogeneous();
      }
    }
    return sum.hnormalized();
  }

  uint32_t vertex(const Cell& cell) {
    uint32_t& slot = vertex_of_cell_[index(cell)];
    if (slot != kNoVertex) return slot;
    Vec3 position = place_(mean_crossing(cell));
    const Vec3 normal = gradient(position).normalized();
    for (int step = 0; step < kProjectionSteps; ++step) position -= normal * distance_(position);
    slot = static_cast<uint32_t>(surface_.positions.size());
    surface_.positions.push_back(position);
    surface_.normals.push_back(normal);
    return slot;
  }

  /// Each grid edge that the surface crosses joins the four cells around it.
  void add_quads(const Cell& point) {
    const bool inside = value(point) < 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (inside == (value(point + Cell::Unit(axis)) < 0)) continue;
      const Cell u = Cell::Unit((axis + 1) % 3);
      const Cell v = Cell::Unit((axis + 2) % 3);
      std::array quad{vertex(point - u - v), vertex(point - v), vertex(point), vertex(point - u)};
      if (!inside) std::ranges::reverse(quad);
      const auto diagonal = [&](size_t i) {
        return (surface_.positions[quad[i]] - surface_.positions[quad[i + 2]]).squaredNorm();
      };
      if (diagonal(1) < diagonal(0)) std::ranges::rotate(quad, quad.begin() + 1);
      surface_.faces.insert(surface_.faces.end(),
                            {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
  }

  const Field& distance_;
  const Warp& place_;
  Cell points_;
  std::vector<float> values_;
  std::vector<uint32_t> vertex_of_cell_;
  Surface surface_;
};

}  // namespace

Surface surface_net(const Field& distance, const Warp& place, const Eigen::Vector3i& points) {
  return Net(distance, place, points).build();
}

}  // namespace marrow
