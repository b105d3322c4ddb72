#include "mannequin/loft.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

constexpr size_t kProfileSamples = 512;

Eigen::Vector4d shape_of(const Loft::Section& s) {
  return {s.centre_u, s.radius_u, s.centre_v, s.radius_v};
}

/// A cubic through the sections, level at both ends so that the caps join without a crease.
Eigen::Vector4d interpolate(std::span<const Loft::Section> sections, double along) {
  size_t i = 0;
  while (i + 2 < sections.size() && along > sections[i + 1].along) ++i;
  const auto slope = [&](size_t k) -> Eigen::Vector4d {
    if (k == 0 || k + 1 == sections.size()) return Eigen::Vector4d::Zero();
    return (shape_of(sections[k + 1]) - shape_of(sections[k - 1])) /
           (sections[k + 1].along - sections[k - 1].along);
  };
  const double span = sections[i + 1].along - sections[i].along;
  const double t = (along - sections[i].along) / span;
  const Eigen::Vector4d from = shape_of(sections[i]);
  return from + (shape_of(sections[i + 1]) - from) * t * t * (3 - 2 * t) +
         (slope(i) * (1 - t) - slope(i + 1) * t) * span * t * (1 - t);
}

}  // namespace

Loft::Loft(int axis, std::span<const Section> sections, std::array<double, 2> caps)
    : axis_(axis),
      u_(axis == 0 ? 1 : 0),
      v_(axis == 2 ? 1 : 2),
      start_(sections.front().along),
      end_(sections.back().along),
      caps_(caps) {
  for (size_t i = 0; i <= kProfileSamples; ++i) {
    const double along = std::lerp(start_, end_, static_cast<double>(i) / kProfileSamples);
    const Eigen::Vector4d& shape = profile_.emplace_back(interpolate(sections, along));
    for (const double sign : {-1, 1}) {
      Vec3 corner;
      corner[axis_] = sign < 0 ? start_ - caps[0] : end_ + caps[1];
      corner[u_] = shape[0] + sign * shape[1];
      corner[v_] = shape[2] + sign * shape[3];
      bounds_.extend(corner);
    }
  }
}

double Loft::distance(const Vec3& point) const {
  const double along = std::clamp(point[axis_], start_, end_);
  const double position = (along - start_) / (end_ - start_) * kProfileSamples;
  const size_t i = std::min(static_cast<size_t>(position), kProfileSamples - 1);
  const Eigen::Vector4d shape =
      profile_[i] + (profile_[i + 1] - profile_[i]) * (position - static_cast<double>(i));
  const Vec3 radii(caps_[point[axis_] > start_ ? 1 : 0], shape[1], shape[3]);
  const Vec3 scaled =
      Vec3(point[axis_] - along, point[u_] - shape[0], point[v_] - shape[2]).cwiseQuotient(radii);
  // An ellipsoid's level set, divided by the length of its gradient.
  const double level = scaled.norm();
  const double steepness = scaled.cwiseQuotient(radii).norm();
  return steepness > 0 ? level * (level - 1) / steepness : -radii.minCoeff();
}

}  // namespace marrow
