#include "model/kinematics.h"

#include <cmath>

#include "base/error.h"
#include "model/skeleton.h"

namespace marrow {
namespace {

// Staying row-major lets Eigen vectorise along the rows as they lie in memory.
using Rows = RowMajor3<double>;

}  // namespace

void to_global_rotations(std::span<const int32_t> parents, std::span<const double> local,
                         std::span<double> global) {
  for (size_t frame = 0; frame < local.size(); frame += parents.size() * 9) {
    for (size_t j = 0; j < parents.size(); ++j) {
      Rows rotation = Rows::Map(&local[frame + j * 9]);
      if (parents[j] != kNoJoint) {
        rotation = Rows::Map(&global[frame + static_cast<size_t>(parents[j]) * 9]) * rotation;
      }
      Rows::Map(&global[frame + j * 9]) = rotation;
    }
  }
}

void to_local_rotations(std::span<const int32_t> parents, std::span<const double> global,
                        std::span<double> local) {
  for (size_t frame = 0; frame < global.size(); frame += parents.size() * 9) {
    // Children first, so that working in place never reads a parent already made local.
    for (size_t j = parents.size(); j-- > 0;) {
      Rows rotation = Rows::Map(&global[frame + j * 9]);
      if (parents[j] != kNoJoint) {
        const double* parent = &global[frame + static_cast<size_t>(parents[j]) * 9];
        rotation = Rows::Map(parent).transpose() * rotation;
      }
      Rows::Map(&local[frame + j * 9]) = rotation;
    }
  }
}

void place_joints(std::span<const int32_t> parents, std::span<const Vec3> offsets,
                  std::span<const double> global, std::span<const double> root_positions,
                  std::span<double> positions) {
  const size_t joints = parents.size();
  for (size_t f = 0; f < global.size() / (joints * 9); ++f) {
    for (size_t j = 0; j < joints; ++j) {
      Vec3 position = offsets[j];
      if (parents[j] != kNoJoint) {
        const size_t parent = f * joints + parents[j];
        position = load_vec3(&positions[parent * 3]) + Rows::Map(&global[parent * 9]) * offsets[j];
      } else if (j == 0 && !root_positions.empty()) {
        position = load_vec3(&root_positions[f * 3]);
      }
      store_vec3(position, &positions[(f * joints + j) * 3]);
    }
  }
}

void derive_offsets(std::span<const int32_t> parents, std::span<const double> global,
                    std::span<const Vec3> positions, std::span<Vec3> offsets) {
  for (size_t j = 0; j < parents.size(); ++j) {
    offsets[j].setZero();
    if (parents[j] == kNoJoint) continue;
    const auto parent = static_cast<size_t>(parents[j]);
    offsets[j] = Rows::Map(&global[parent * 9]).transpose() * (positions[j] - positions[parent]);
  }
}

void scale_bones(std::span<Vec3> offsets, std::span<const double> factors) {
  for (size_t j = 0; j < factors.size(); ++j) {
    if (!(factors[j] > 0) || std::isinf(factors[j])) {
      fail("bad-bone-scale", {"bone scale ", j, " is ", factors[j], "; it must be above zero."});
    }
    offsets[j] *= factors[j];
  }
}

}  // namespace marrow
