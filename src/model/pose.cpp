#include "model/pose.h"

namespace marrow {
namespace {

size_t padded_to_four(size_t count) { return (count + 3) / 4 * 4; }

}  // namespace

LocalPose::LocalPose(size_t nodes) : row_length_(padded_to_four(nodes)) {
  resize_weights(0);
  for (size_t node = 0; node < row_length(); ++node) set(node, {});
}

void LocalPose::resize_weights(size_t count) {
  slots_.resize(slot(Channel::kWeight, padded_to_four(count)));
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
  Hierarchy nodes{skeleton.parents, LocalPose(skeleton.size()), rest_weights.size()};
  nodes.rest.resize_weights(rest_weights.size());
  for (size_t node = 0; node < skeleton.size(); ++node) nodes.rest.set(node, skeleton.rest(node));
  for (size_t i = 0; i < rest_weights.size(); ++i) {
    nodes.rest.at(Channel::kWeight, i) = simd::F32x4{rest_weights[i], 0, 0, 0};
  }
  return nodes;
}

}  // namespace marrow
