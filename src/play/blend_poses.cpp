#include "play/blend_poses.h"

#include "play/quaternion_block.h"

namespace marrow {
namespace {

using simd::F32x4;
using simd::splat;

QuaternionBlock load_block(const F32x4* at) { return transposed({at[0], at[1], at[2], at[3]}); }

void store_block(const QuaternionBlock& block, F32x4* at) {
  const QuaternionBlock four = transposed(block);
  at[0] = four.x;
  at[1] = four.y;
  at[2] = four.z;
  at[3] = four.w;
}

bool any_above(F32x4 values, float bound) { return __builtin_reduce_or(values > bound) != 0; }

/// By the power series of Eberly, "A Fast and Accurate Algorithm for Computing SLERP" (2011).
QuaternionBlock slerp_block(const QuaternionBlock& a, const QuaternionBlock& b, F32x4 t) {
  const F32x4 cosine = dot(a, b);
  const F32x4 gap = simd::abs(cosine) - 1;
  const F32x4 s = 1 - t;
  F32x4 u = s;
  F32x4 v = t;
  F32x4 u_term = s;
  F32x4 v_term = t;
  for (int i = 1; any_above(simd::abs(u_term) + simd::abs(v_term), 1e-7F); ++i) {
    const auto n = static_cast<float>(i);
    const F32x4 factor = gap * (1 / (n * (2 * n + 1)));
    u_term *= (s * s - n * n) * factor;
    v_term *= (t * t - n * n) * factor;
    u += u_term;
    v += v_term;
  }
  v = cosine < 0 ? -v : v;
  return {a.x * u + b.x * v, a.y * u + b.y * v, a.z * u + b.z * v, a.w * u + b.w * v};
}

QuaternionBlock product(const QuaternionBlock& a, const QuaternionBlock& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// `pose` gains a share of `to` less `from`, in all but its rotations.
void add_vectors(LocalPose& pose, const F32x4* to, const F32x4* from,
                 std::span<const float> shares) {
  F32x4* slots = pose.slots().data();
  const size_t first_weight = pose.slot(Channel::kWeight, 0);
  for (size_t i = pose.row_length(); i < first_weight; ++i) {
    slots[i] += (to[i] - from[i]) * splat(shares[i]);
  }
  for (size_t i = first_weight; i < shares.size(); ++i) {
    if (to[i][1] == 0) {
      slots[i] += (to[i] - from[i]) * splat(shares[i]);
    } else if (shares[i] >= 0.5F) {
      slots[i] = to[i];
    }
  }
}

}  // namespace

void blend(LocalPose& pose, const LocalPose& target, std::span<const float> shares) {
  F32x4* slots = pose.slots().data();
  const F32x4* to = target.slots().data();
  for (size_t i = 0; i < pose.row_length(); i += 4) {
    const F32x4 t = simd::load(&shares[i]);
    if (any_above(t, 0))
      store_block(slerp_block(load_block(slots + i), load_block(to + i), t), slots + i);
  }
  add_vectors(pose, to, slots, shares);
}

void add_difference(LocalPose& pose, const LocalPose& target, const LocalPose& reference,
                    std::span<const float> shares) {
  F32x4* slots = pose.slots().data();
  const F32x4* to = target.slots().data();
  const F32x4* from = reference.slots().data();
  for (size_t i = 0; i < pose.row_length(); i += 4) {
    const F32x4 t = simd::load(&shares[i]);
    if (!any_above(t, 0)) continue;
    const auto [x, y, z, w] = load_block(from + i);
    const QuaternionBlock whole = product({-x, -y, -z, w}, load_block(to + i));
    const QuaternionBlock turn = slerp_block({splat(0), splat(0), splat(0), splat(1)}, whole, t);
    store_block(product(load_block(slots + i), turn), slots + i);
  }
  add_vectors(pose, to, from, shares);
}

}  // namespace marrow
