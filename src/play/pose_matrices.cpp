#include "play/pose_matrices.h"

#include <algorithm>
#include <array>

#include "play/quaternion_block.h"

namespace marrow {
namespace {

using simd::F32x4;
using simd::Matrix;
using simd::splat;

/// Reading each number straight into all lanes costs less than shuffling a vector.
template <size_t Stride = 1>
F32x4 direction(const Matrix& m, const float* xyz) {
  return m.x * splat(xyz[0]) + m.y * splat(xyz[Stride]) + m.z * splat(xyz[2 * Stride]);
}

const float* floats(const F32x4& vector) { return reinterpret_cast<const float*>(&vector); }

/// The nine entries, column by column, of four nodes' rotation and scale.
std::array<F32x4, 9> linear_parts(const F32x4* rotations, const F32x4* scales) {
  const std::array<F32x4, 9> m =
      matrix_entries(transposed({rotations[0], rotations[1], rotations[2], rotations[3]}));
  const QuaternionBlock s = transposed({scales[0], scales[1], scales[2], scales[3]});
  return {m[0] * s.x, m[1] * s.x, m[2] * s.x, m[3] * s.y, m[4] * s.y,
          m[5] * s.y, m[6] * s.z, m[7] * s.z, m[8] * s.z};
}

}  // namespace

void world_matrices(const LocalPose& pose, std::span<const int32_t> parents,
                    const Matrix& placement, std::span<Matrix> worlds, int32_t anchor) {
  const F32x4* rotations = &pose.at(Channel::kRotation, 0);
  const F32x4* translations = &pose.at(Channel::kTranslation, 0);
  const F32x4* scales = &pose.at(Channel::kScale, 0);
  for (size_t first = 0; first < parents.size(); first += 4) {
    const std::array<F32x4, 9> linear = linear_parts(rotations + first, scales + first);
    const float* lane = floats(linear[0]);
    const size_t end = std::min(first + 4, parents.size());
    for (size_t node = first; node < end; ++node, ++lane) {
      if (node == static_cast<size_t>(anchor)) {
        worlds[node] = placement;
        continue;
      }
      const Matrix parent = *(parents[node] < 0 ? &placement : &worlds[parents[node]]);
      worlds[node] = {direction<4>(parent, lane), direction<4>(parent, lane + 12),
                      direction<4>(parent, lane + 24),
                      direction(parent, floats(translations[node])) + parent.origin};
    }
  }
}

void skinning_matrices(std::span<const Matrix> worlds, std::span<const uint32_t> nodes,
                       std::span<const Matrix> bind_inverses, std::span<Matrix> out) {
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Matrix world = worlds[nodes[i]];
    const float* bind = floats(bind_inverses[i].x);
    out[i] = {direction(world, bind), direction(world, bind + 4), direction(world, bind + 8),
              direction(world, bind + 12) + world.origin};
  }
}

}  // namespace marrow
