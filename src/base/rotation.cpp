#include "base/rotation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"

namespace marrow {
namespace {

constexpr double kLinearBlendDot = 0.9995;
constexpr double kMinLength = 1e-8;

Quat from_six_d(const double* in) {
  const Vec3 first = load_vec3(in);
  const Vec3 x = first.normalized();
  const Vec3 second = load_vec3(in + 3) - x * x.dot(load_vec3(in + 3));
  if (!(first.norm() > kMinLength && second.norm() > kMinLength)) return {0, 0, 0, 0};
  Mat3 matrix;
  matrix << x, second.normalized(), x.cross(second.normalized());
  return Quat(matrix);
}

/// Not yet normalised; zero when the numbers describe no rotation.
Quat read_rotation(const double* in, RotationFormat format) {
  switch (format) {
    case RotationFormat::kMatrix: {
      const Mat3 matrix = load_mat3(in);
      return matrix.determinant() > kMinLength ? Quat(matrix) : Quat(0, 0, 0, 0);
    }
    case RotationFormat::kQuaternion:
      return Quat(in);
    case RotationFormat::kAxisAngle: {
      const Vec3 vector = load_vec3(in);
      return Quat(Eigen::AngleAxisd(vector.norm(), vector.normalized()));
    }
    case RotationFormat::kSixD:
      break;
  }
  return from_six_d(in);
}

void write_rotation(const Quat& rotation, double* out, RotationFormat format) {
  switch (format) {
    case RotationFormat::kMatrix:
      store_mat3(rotation.toRotationMatrix(), out);
      break;
    case RotationFormat::kQuaternion:
      Eigen::Vector4d::Map(out) = rotation.coeffs() * (rotation.w() < 0 ? -1.0 : 1.0);
      break;
    case RotationFormat::kAxisAngle: {
      const Eigen::AngleAxisd turn(rotation);
      store_vec3(turn.axis() * turn.angle(), out);
      break;
    }
    case RotationFormat::kSixD:
      Eigen::Matrix<double, 3, 2>::Map(out) = rotation.toRotationMatrix().leftCols<2>();
      break;
  }
}

/// The weighted sum at unit length, with one division where `normalized` has four.
Quat unit_blend(const Quat& a, double a_weight, const Quat& b, double b_weight) {
  const Eigen::Vector4d sum = a.coeffs() * a_weight + b.coeffs() * b_weight;
  const double squared = sum.squaredNorm();
  return Quat(sum * (squared > 0 ? 1 / std::sqrt(squared) : 1));
}

}  // namespace

Vec3 rotate(const Quat& rotation, const Vec3& vector) { return rotation * vector; }
Quat multiply(const Quat& a, const Quat& b) { return a * b; }
Affine multiply(const Affine& a, const Affine& b) { return a * b; }
Vec3 cross(const Vec3& a, const Vec3& b) { return a.cross(b); }
Vec3 unit(const Vec3& vector) { return vector.normalized(); }

Vec3 across(const Vec3& vector, const Vec3& unit_axis) {
  return vector - unit_axis * unit_axis.dot(vector);
}

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 way = to - from;
  const double along =
      way.isZero() ? 0 : std::clamp((point - from).dot(way) / way.squaredNorm(), 0.0, 1.0);
  return (from + along * way - point).norm();
}

double smooth_ramp(double value, double from, double to) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

Quat slerp(const Quat& from, const Quat& to, double t) {
  const double dot = from.dot(to);
  double from_weight = 1 - t;
  double to_weight = t;
  if (std::abs(dot) <= kLinearBlendDot) {
    // The usual division by sin(angle) is left to the normalisation.
    const double angle = std::acos(std::abs(dot));
    from_weight = std::sin(from_weight * angle);
    to_weight = std::sin(to_weight * angle);
  }
  if (dot < 0) to_weight = -to_weight;
  return unit_blend(from, from_weight, to, to_weight);
}

Quat midpoint(const Quat& a, const Quat& b) {
  return unit_blend(a, 1, b, a.dot(b) < 0 ? -1.0 : 1.0);
}

double degrees_between(const Quat& a, const Quat& b) {
  return 2 * std::acos(std::min(1.0, std::abs(a.dot(b)))) / kRadiansPerDegree;
}

Quat rotation_between(const Vec3& from, const Vec3& to) {
  const double lengths = std::sqrt(from.squaredNorm() * to.squaredNorm());
  if (lengths == 0) return Quat::Identity();
  const double w = lengths + from.dot(to);
  const bool opposite = w < 1e-14 * lengths;
  const Vec3 axis = opposite ? from.unitOrthogonal() : from.cross(to);
  return Quat(opposite ? 0 : w, axis.x(), axis.y(), axis.z()).normalized();
}

Quat rotation_about(const Vec3& unit_axis, double degrees) {
  return Quat(Eigen::AngleAxisd(degrees * kRadiansPerDegree, unit_axis));
}

Vec3 spread_direction(size_t index, size_t count) {
  constexpr double kGoldenDegrees = 137.508;
  const double y = 1 - (2 * static_cast<double>(index) + 1) / static_cast<double>(count);
  return rotate(rotation_about(Vec3::UnitY(), kGoldenDegrees * static_cast<double>(index)),
                {std::sqrt(1 - y * y), y, 0});
}

Vec3 nearest_axis(const Vec3& direction) {
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
  }
  return Vec3::Unit(axis) * (direction[axis] < 0 ? -1 : 1);
}

std::string axis_name(const Vec3& axis) {
  return {axis.sum() < 0 ? '-' : '+', static_cast<char>('X' + std::abs(axis.y() + 2 * axis.z()))};
}

Quat frame_from(const Vec3& y, const Vec3& x) {
  const Quat upright = rotation_between(Vec3::UnitY(), y);
  const Vec3 seen = rotate(upright.conjugate(), x);
  return multiply(
      upright, rotation_about(Vec3::UnitY(), std::atan2(-seen.z(), seen.x()) / kRadiansPerDegree));
}

bool is_rotation(const float* rows, double tolerance) {
  const Mat3 m = load_mat3(rows);
  const auto is_identity = [&](const Mat3& product) {
    return ((product - Mat3::Identity()).array().abs() <= tolerance).all();
  };
  return is_identity(m * m.transpose()) && is_identity(m.transpose() * m) &&
         std::abs(m.determinant() - 1) <= tolerance;
}

double wrap_degrees(double degrees) {
  return std::fmod(std::fmod(degrees + 180, 360) + 360, 360) - 180;
}

size_t width_of(RotationFormat format) {
  constexpr std::array<size_t, 4> kWidths{9, 4, 3, 6};
  return kWidths.at(static_cast<size_t>(format));
}

void convert_rotations(std::span<const double> in, RotationFormat from, std::span<double> out,
                       RotationFormat to) {
  const size_t in_width = width_of(from);
  const size_t out_width = width_of(to);
  for (size_t i = 0; i < in.size() / in_width; ++i) {
    const Quat rotation = read_rotation(&in[i * in_width], from);
    const double length = rotation.norm();
    if (!(length > kMinLength) || std::isinf(length)) {
      fail("bad-argument", {"rotation ", i, " is not finite, or is zero, flat or mirrored."});
    }
    write_rotation(Quat(rotation.coeffs() / length), &out[i * out_width], to);
  }
}

}  // namespace marrow
