#include "base/simd_geometry.h"
#include "cozyclay/take.h"
#include "play/quaternion_block.h"

namespace marrow {
namespace {

using cskel27::kJointCount;
using simd::F32x4;

constexpr size_t kLanes = 4;
using Mat3Lanes = std::array<F32x4, 9>;  // row-major
using Vec3Lanes = std::array<F32x4, 3>;

Mat3Lanes matrices_of(const std::array<const Quat*, kLanes>& rows, size_t joint) {
  const auto in_lane = [&](size_t lane) { return simd::from_quat(rows[lane][joint]); };
  const QuaternionBlock q = transposed({in_lane(0), in_lane(1), in_lane(2), in_lane(3)});
  // The inverse's columns are this rotation's rows.
  return matrix_entries({q.x, q.y, q.z, -q.w});
}

F32x4 row_times(const Mat3Lanes& m, size_t row, F32x4 x, F32x4 y, F32x4 z) {
  return m[row * 3] * x + m[row * 3 + 1] * y + m[row * 3 + 2] * z;
}

}  // namespace

// A take holds floats, so four frames are posed at once. Joints are placed from the root, whose
// travel is added last and so costs them no precision.
Take take_from_clip(const Clip& clip, double fps) {
  Take take(clip.frame_count, fps);
  std::array<Mat3Lanes, kJointCount> worlds{};
  std::array<Vec3Lanes, kJointCount> places{};
  for (size_t first = 0; first < take.frames; first += kLanes) {
    const size_t lanes = std::min(kLanes, take.frames - first);
    std::array<const Quat*, kLanes> rows{};
    for (size_t lane = 0; lane < kLanes; ++lane)
      rows[lane] = &clip.rotations[(first + std::min(lane, lanes - 1)) * kJointCount];
    for (size_t lane = 0; lane < lanes; ++lane)
      store_vec3(clip.translations[first + lane], &take.root_pos[(first + lane) * 3]);
    for (size_t j = 0; j < kJointCount; ++j) {
      const Mat3Lanes local = worlds[j] = matrices_of(rows, j);
      if (const int32_t parent = clip.skeleton.parents[j]; parent != kNoJoint) {
        const auto offset = [&](int axis) {
          return simd::splat(static_cast<float>(clip.skeleton.offsets[j].data()[axis]));
        };
        for (size_t row = 0; row < 3; ++row) {
          const Mat3Lanes& above = worlds[parent];
          places[j][row] =
              places[parent][row] + row_times(above, row, offset(0), offset(1), offset(2));
#pragma clang loop unroll(full)
          for (size_t c = 0; c < 3; ++c)
            worlds[j][row * 3 + c] = row_times(above, row, local[c], local[3 + c], local[6 + c]);
        }
      }
      for (size_t lane = 0; lane < lanes; ++lane) {
        const size_t sample = (first + lane) * kJointCount + j;
        float* const matrix = &take.rot_mats[sample * 9];
#pragma clang loop unroll(full)
        for (size_t i = 0; i < 9; ++i) matrix[i] = local[i][lane];
#pragma clang loop unroll(full)
        for (size_t i = 0; i < 3; ++i)
          take.posed_joints[sample * 3 + i] =
              take.root_pos[(first + lane) * 3 + i] + places[j][i][lane];
      }
    }
  }
  return take;
}

}  // namespace marrow
