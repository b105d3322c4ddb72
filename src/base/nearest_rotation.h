#pragma once

#include "base/geometry.h"

namespace marrow {

/// The rotation that is nearest to a matrix.
Mat3 nearest_rotation(const Mat3& matrix);

}  // namespace marrow
