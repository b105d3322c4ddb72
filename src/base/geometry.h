#pragma once

#include <Eigen/Geometry>
#include <numbers>
#include <span>

#include "base/simd.h"

namespace marrow {

using Vec3 = Eigen::Vector3d;
using Quat = Eigen::Quaterniond;  // stored as x, y, z, w
using Mat3 = Eigen::Matrix3d;
using Affine = Eigen::AffineCompact3d;
using Box3 = Eigen::AlignedBox3d;

#if defined(__SSE4_2__) && defined(__EMSCRIPTEN__) && !defined(EIGEN_VECTORIZE)
#error "A setting has turned Eigen's SIMD off."
#endif

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

template <class Scalar>
Vec3 load_vec3(const Scalar* xyz) {
  return Eigen::Map<const Eigen::Vector3<Scalar>>(xyz).template cast<double>();
}

template <class Scalar>
void store_vec3(const Vec3& value, Scalar* xyz) {
  Eigen::Vector3<Scalar>::Map(xyz) = value.cast<Scalar>();
}

template <class Scalar>
using RowMajor3 = Eigen::Matrix<Scalar, 3, 3, Eigen::RowMajor>;

/// Flat 3x3 matrices are row-major, as in CozyClay's takes.
template <class Scalar>
Mat3 load_mat3(const Scalar* rows) {
  return Eigen::Map<const RowMajor3<Scalar>>(rows).template cast<double>();
}

template <class Scalar>
void store_mat3(const Mat3& value, Scalar* rows) {
  RowMajor3<Scalar>::Map(rows) = value.cast<Scalar>();
}

inline Vec3 to_vec3(simd::F32x4 v) { return {v[0], v[1], v[2]}; }

inline simd::F32x4 to_simd(const Vec3& v, float w = 0) {
  return simd::F32x4{static_cast<float>(v.x()), static_cast<float>(v.y()),
                     static_cast<float>(v.z()), w};
}

inline simd::Matrix to_simd(const Affine& m) {
  return {to_simd(m.linear().col(0)), to_simd(m.linear().col(1)), to_simd(m.linear().col(2)),
          to_simd(m.translation(), 1)};
}

inline double horizontal_distance(const Vec3& a, const Vec3& b) {
  return Eigen::Vector2d(a.x() - b.x(), a.z() - b.z()).norm();
}

/// Translation, rotation and scale, applied to a point in the reverse of that order.
struct Trs {
  Vec3 translation = Vec3::Zero();
  Quat rotation = Quat::Identity();
  Vec3 scale = Vec3::Ones();
};

Affine compose(const Trs& parts);

/// A mirror shows as a negative x scale, as in three.js.
Trs decompose(const Affine& matrix);

/// The same rotation and scale, with a mirror on the axes where `like` is negative. Nothing
/// changes unless both are mirrors, or neither is.
Trs with_signs_of(Trs parts, const Vec3& like);

Affine inverse(const Affine& matrix);

/// The largest difference between two matrices' entries.
double max_difference(const Affine& a, const Affine& b);

}  // namespace marrow
