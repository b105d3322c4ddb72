#pragma once

#include <array>
#include <cstdint>

#include "base/geometry.h"

namespace marrow {

/// Three different axes, the outermost first: {2, 0, 1} is the product Rz Rx Ry.
using EulerOrder = std::array<uint8_t, 3>;

/// `degrees` are about x, y and z, whatever the order.
Quat from_euler(const Vec3& degrees, EulerOrder order);

/// Of all the angles that give `rotation`, those nearest to `before`, since readers interpolate
/// them from frame to frame.
Vec3 euler_near(const Quat& rotation, EulerOrder order, const Vec3& before);

}  // namespace marrow
