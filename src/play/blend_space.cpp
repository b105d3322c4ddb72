#include "play/blend_space.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

constexpr double kEdgeTolerance = 1e-9;

double wedge(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }

/// Up to three of the points.
struct Mixture {
  std::array<size_t, 3> corners{};
  std::array<double, 3> shares{1, 0, 0};
  double miss = INFINITY;
  double spread = INFINITY;
  double rate = 1;
};

class MixtureSearch {
 public:
  MixtureSearch(std::span<const Vec2> points, const Vec2& wanted)
      : points_(points), wanted_(wanted) {}

  [[nodiscard]] bool has_found() const { return std::isfinite(best.miss); }

  void try_triangle(size_t i, size_t j, size_t k) {
    const Vec2 a = points_[i] - wanted_;
    const Vec2 b = points_[j] - wanted_;
    const Vec2 c = points_[k] - wanted_;
    const double area = wedge(b - a, c - a);
    if (std::abs(area) <= kEdgeTolerance * (b - a).squaredNorm()) return;
    const std::array shares{wedge(b, c) / area, wedge(c, a) / area, wedge(a, b) / area};
    if (std::ranges::min(shares) >= -kEdgeTolerance) offer({{i, j, k}, shares, 0});
  }

  /// Where the line from zero through the wanted point crosses an edge.
  void try_crossing(size_t i, size_t j) {
    const Vec2 edge = points_[j] - points_[i];
    const double share = wedge(points_[i], wanted_) / wedge(wanted_, edge);
    if (!(share >= -kEdgeTolerance && share <= 1 + kEdgeTolerance)) return;
    const double reached = (points_[i] + edge * share).dot(wanted_) / wanted_.squaredNorm();
    // Playing many times faster is no way to go where no clip goes.
    constexpr double kLeastReach = 0.2;
    if (reached < kLeastReach) return;
    offer({{i, j, j}, {1 - share, share, 0}, std::abs(reached - 1), 0, 1 / reached});
  }

  void try_nearest(size_t i, size_t j) {
    const Vec2 edge = points_[j] - points_[i];
    const double length = edge.squaredNorm();
    const double share =
        length > 0 ? std::clamp((wanted_ - points_[i]).dot(edge) / length, 0.0, 1.0) : 0;
    offer({{i, j, j}, {1 - share, share, 0}, (points_[i] + edge * share - wanted_).norm()});
  }

  Mixture best;

 private:
  /// Of the mixtures that give a point, Delaunay's has the least weighted square length.
  void offer(Mixture mixture) {
    mixture.spread = 0;
    for (size_t c = 0; c < 3; ++c) {
      const size_t corner = mixture.corners[c];
      // Points on one circle tie, and must be split the same way everywhere.
      const double tilt = 1 + 1e-7 * static_cast<double>(corner * corner);
      mixture.spread += mixture.shares[c] * points_[corner].squaredNorm() * tilt;
    }
    const bool ties = std::abs(mixture.miss - best.miss) < kEdgeTolerance;
    if (ties ? mixture.spread < best.spread : mixture.miss < best.miss) best = mixture;
  }

  std::span<const Vec2> points_;
  const Vec2& wanted_;
};

}  // namespace

double blend_weights(std::span<const Vec2> points, const Vec2& wanted, bool are_velocities,
                     std::span<double> weights) {
  MixtureSearch search(points, wanted);
  const size_t count = points.size();
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = i + 1; j < count; ++j) {
      for (size_t k = j + 1; k < count; ++k) search.try_triangle(i, j, k);
    }
  }
  for (const bool by_direction : {are_velocities, false}) {
    if (search.has_found()) break;
    for (size_t i = 0; i < count; ++i) {
      for (size_t j = i; j < count; ++j) {
        by_direction ? search.try_crossing(i, j) : search.try_nearest(i, j);
      }
    }
  }
  std::ranges::fill(weights, 0);
  for (size_t c = 0; c < 3; ++c) {
    const double share = search.best.shares[c];
    if (share > kEdgeTolerance) weights[search.best.corners[c]] += share;
  }
  return search.best.rate;
}

}  // namespace marrow
