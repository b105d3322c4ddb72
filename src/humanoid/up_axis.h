#pragma once

#include "humanoid/figure.h"
#include "humanoid/footing.h"

namespace marrow {

/// `expected`, unless the body stands on a plane that is square to another axis. Swimming, flying,
/// lying and standing on the hands are no evidence of that.
Vec3 up_axis_of_body(const Footing& footing, const Vec3& expected);

/// For a skeleton that is no person's: the axis on which it touches zero.
Vec3 up_axis_of_shape(const Figure& figure, double size);

}  // namespace marrow
