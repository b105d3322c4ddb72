#include "play/skin_palette.h"

#include "base/rotation.h"
#include "play/pose_matrices.h"

namespace marrow {

void SkinPalette::fill(Animator& animator, const Eigen::Matrix4d& placement, int32_t anchor,
                       std::span<simd::Matrix> out) const {
  const Affine placed(placement.topRows<3>());
  skinning_matrices(animator.worlds(to_simd(placed), anchor), nodes, bind_inverses, out);
  for (const auto& [first, count, matrix] : detached) {
    const simd::Matrix move = to_simd(multiply(placed, multiply(matrix, inverse(placed))));
    for (simd::Matrix& bone : out.subspan(first, count)) bone = move * bone;
  }
}

}  // namespace marrow
