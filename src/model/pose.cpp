#include "model/pose.h"

#include "base/rotation.h"

namespace marrow {
namespace {

bool same(simd::F32x4 a, simd::F32x4 b) { return __builtin_reduce_and(a == b) != 0; }

template <class Visit>
void for_each_weighted_node(const LocalPose& pose, float weight, std::span<const float> mask,
                            Visit visit) {
  const size_t nodes = mask.empty() ? pose.row_length() : mask.size();
  for (size_t node = 0; node < nodes; ++node) {
    const float share = mask.empty() ? weight : weight * mask[node];
    if (share > 0) visit(node, share);
  }
}

}  // namespace

LocalPose::LocalPose(size_t nodes) : slots_((nodes + 3) / 4 * 4 * kChannels) {
  for (size_t node = 0; node < row_length(); ++node) set(node, {});
}

Trs LocalPose::trs(size_t node) const {
  return {to_vec3(at(Channel::kTranslation, node)), to_quat(at(Channel::kRotation, node)),
          to_vec3(at(Channel::kScale, node))};
}

void LocalPose::set(size_t node, const Trs& trs) {
  at(Channel::kRotation, node) = to_simd(trs.rotation);
  at(Channel::kTranslation, node) = to_simd(trs.translation);
  at(Channel::kScale, node) = to_simd(trs.scale);
}

Hierarchy Hierarchy::of(const Skeleton& skeleton, std::span<const float> rest_weights) {
  Hierarchy nodes{skeleton.parents, LocalPose(skeleton.size() + rest_weights.size()),
                  rest_weights.size()};
  for (size_t node = 0; node < skeleton.size(); ++node) nodes.rest.set(node, skeleton.rest(node));
  for (size_t m = 0; m < rest_weights.size(); ++m) {
    nodes.rest.slots()[nodes.slot(Channel::kWeight, m)] = simd::F32x4{rest_weights[m], 0, 0, 0};
  }
  return nodes;
}

void blend(LocalPose& pose, const LocalPose& target, float weight, std::span<const float> mask) {
  for_each_weighted_node(pose, weight, mask, [&](size_t node, float share) {
    simd::F32x4& rotation = pose.at(Channel::kRotation, node);
    const simd::F32x4 wanted = target.at(Channel::kRotation, node);
    if (!same(rotation, wanted))
      rotation = to_simd(slerp(to_quat(rotation), to_quat(wanted), share));
    for (const Channel channel : {Channel::kTranslation, Channel::kScale}) {
      pose.at(channel, node) += (target.at(channel, node) - pose.at(channel, node)) * share;
    }
  });
}

void add_difference(LocalPose& pose, const LocalPose& target, const LocalPose& reference,
                    float weight, std::span<const float> mask) {
  for_each_weighted_node(pose, weight, mask, [&](size_t node, float share) {
    const simd::F32x4 from = reference.at(Channel::kRotation, node);
    const simd::F32x4 to = target.at(Channel::kRotation, node);
    if (!same(from, to)) {
      const Quat turn = slerp(Quat::Identity(), to_quat(from).conjugate() * to_quat(to), share);
      simd::F32x4& rotation = pose.at(Channel::kRotation, node);
      rotation = to_simd(to_quat(rotation) * turn);
    }
    for (const Channel channel : {Channel::kTranslation, Channel::kScale}) {
      pose.at(channel, node) += (target.at(channel, node) - reference.at(channel, node)) * share;
    }
  });
}

}  // namespace marrow
