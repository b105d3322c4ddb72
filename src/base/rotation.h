#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/geometry.h"

namespace marrow {

// Eigen's own operators, out of line: set-up code that inlined them would be several times the
// size.
Vec3 rotate(const Quat& rotation, const Vec3& vector);
Quat multiply(const Quat& a, const Quat& b);
Affine multiply(const Affine& a, const Affine& b);
Vec3 cross(const Vec3& a, const Vec3& b);
/// Zero stays zero.
Vec3 unit(const Vec3& vector);
/// The part of a vector that lies across an axis.
Vec3 across(const Vec3& vector, const Vec3& unit_axis);

/// From a point to the nearest of a line's, between its ends.
double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to);

/// Zero up to `from`, one from `to`, and smooth between.
double smooth_ramp(double value, double from, double to);

/// Blends by the short arc. Close rotations blend linearly, at CozyClay's threshold.
Quat slerp(const Quat& from, const Quat& to, double t);

/// slerp at one half, which needs no trigonometry.
Quat midpoint(const Quat& a, const Quat& b);

double degrees_between(const Quat& a, const Quat& b);

/// The shortest rotation that turns one direction into another. Neither need be of unit length.
Quat rotation_between(const Vec3& from, const Vec3& to);

Quat rotation_about(const Vec3& unit_axis, double degrees);

/// The frame with that Y, and X as near to `x` as can be.
Quat frame_from(const Vec3& y, const Vec3& x);

/// One of `count` directions that are spread evenly over the sphere, from the top down.
Vec3 spread_direction(size_t index, size_t count);

/// The signed coordinate axis nearest to a direction.
Vec3 nearest_axis(const Vec3& direction);

/// Of a signed coordinate axis, such as "+Z".
std::string axis_name(const Vec3& axis);

/// Whether nine numbers are an orthonormal matrix with determinant 1.
bool is_rotation(const float* rows, double tolerance);

/// The same angle in [-180, 180).
double wrap_degrees(double degrees);

enum class RotationFormat : uint8_t {
  kMatrix,      // 9 numbers, row-major
  kQuaternion,  // x, y, z, w
  kAxisAngle,   // the axis times the angle in radians
  kSixD,        // the matrix's first two columns
};

size_t width_of(RotationFormat format);

/// Quaternions are normalised and 6D vectors orthonormalised on the way in; quaternions come out
/// with w >= 0. Fails on an entry that is not finite or gives no rotation.
void convert_rotations(std::span<const double> in, RotationFormat from, std::span<double> out,
                       RotationFormat to);

}  // namespace marrow
