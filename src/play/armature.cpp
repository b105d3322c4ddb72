#include "play/armature.h"

#include <cmath>

#include "base/rotation.h"

namespace marrow {

void NormalisedBone::convert(KeyTrack& track) const {
  const Quat above = decompose(parent).rotation;
  const Affine to_parent = inverse(parent);
  for (size_t i = 0; i + track.width() <= track.values.size(); i += track.width()) {
    float* key = &track.values[i];
    if (track.channel == Channel::kRotation) {
      const Quat turn = multiply(above.conjugate(), multiply(to_quat(simd::load(key)), above));
      simd::store(key, to_simd(multiply(turn, rest)));
    } else {
      store_vec3(to_parent * load_vec3(key), key);
    }
  }
}

Trs NormalisedBone::normalised(const Trs& local) const {
  const Quat above = decompose(parent).rotation;
  const Quat turn = multiply(local.rotation, rest.conjugate());
  return {parent * local.translation, multiply(above, multiply(turn, above.conjugate()))};
}

const Anatomy& Armature::body() const {
  if (!anatomy) fail("not-humanoid", {"the character is not a humanoid."});
  return *anatomy;
}

void Armature::add_weights(std::span<const int32_t> owners) {
  for (const int32_t owner : owners) weight_owners.push_back(owner);
  nodes.weight_count = weight_owners.size();
  nodes.rest.resize_weights(nodes.weight_count);
}

Affine Armature::matrix_of(const LocalPose& pose, int32_t node) const {
  if (node <= 0) return compose(nodes.rest.trs(0));
  Affine matrix = compose(pose.trs(node));
  while (node > 0) {
    node = nodes.parents[node];
    matrix = multiply(compose((node == 0 ? nodes.rest : pose).trs(node)), matrix);
  }
  return matrix;
}

double Armature::heading() const {
  if (!anatomy) return 0;
  const auto& [node, local] = anatomy->hips_forward;
  const Vec3 forward = nearest_axis(matrix_of(nodes.rest, node).linear() * local);
  return std::atan2(forward.x(), forward.z());
}

double Armature::leg_length() const {
  if (!anatomy) return 0;
  return (matrix_of(nodes.rest, anatomy->leg.node).linear() * anatomy->leg.local).norm();
}

}  // namespace marrow
