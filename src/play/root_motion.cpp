#include "play/root_motion.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// Exporters leave noise on nodes that stand still.
constexpr float kNoiseShare = 0.01F;

float range_of(const KeyTrack& track) {
  float range = 0;
  for (size_t i = 0; i < track.values.size(); ++i) {
    range = std::max(range, std::abs(track.values[i] - track.values[i % track.width()]));
  }
  return range;
}

int32_t topmost_mover(std::span<const KeyTrack> tracks, Channel channel, size_t node_count) {
  std::vector<float> ranges(node_count);
  for (const KeyTrack& track : tracks) {
    if (track.channel == channel) ranges[track.node] = range_of(track);
  }
  const float noise = std::ranges::max(ranges) * kNoiseShare;
  const auto mover = std::ranges::find_if(ranges, [&](float range) { return range > noise; });
  return mover == ranges.end() ? kNoJoint : static_cast<int32_t>(mover - ranges.begin());
}

Quat about_up(double radians) { return {std::cos(radians / 2), 0, std::sin(radians / 2), 0}; }

}  // namespace

Stride Stride::seen_after(double radians) const {
  const double cosine = std::cos(radians);
  const double sine = std::sin(radians);
  return {cosine * x + sine * z, cosine * z - sine * x, turn};
}

Stride Stride::repeated(double count) const {
  Stride step = count < 0 ? undone() : *this;
  Stride total;
  for (auto left = static_cast<uint32_t>(std::min(std::abs(count), 1e9)); left > 0; left /= 2) {
    if (left % 2 == 1) total = total.then(step);
    step = step.then(step);
  }
  return total;
}

Carrier::Carrier(std::span<const KeyTrack> tracks, const Hierarchy& nodes)
    : node_(topmost_mover(tracks, Channel::kTranslation, nodes.size())), times_{0} {
  if (node_ == kNoJoint) node_ = topmost_mover(tracks, Channel::kRotation, nodes.size());
  for (const KeyTrack& track : tracks) {
    if (node_ == kNoJoint || track.channel == Channel::kWeight || track.is_constant()) continue;
    const auto node = static_cast<int32_t>(track.node);
    const bool is_above = is_ancestor(nodes.parents, node, node_);
    if (!is_above && node != node_) continue;
    if (is_above) hangs_still_ = false;
    std::vector<float> both(times_.size() + track.times.size());
    both.erase(std::ranges::set_union(times_, track.times, both.begin()).out, both.end());
    times_ = std::move(both);
  }
}

Carrier::Above Carrier::above(const LocalPose& pose, const Armature& armature) const {
  const int32_t parent = armature.nodes.parents[node_];
  Quat rotation = Quat::Identity();
  for (int32_t node = parent; node != kNoJoint; node = armature.nodes.parents[node]) {
    rotation = multiply((node == 0 ? armature.nodes.rest : pose).trs(node).rotation, rotation);
  }
  const Affine matrix = armature.matrix_of(pose, parent);
  return {matrix, inverse(matrix), rotation};
}

void Carrier::trace_path(const PreparedClip& keys, const Armature& armature) {
  if (!path_.empty()) return;
  LocalPose pose = armature.nodes.rest;
  keys.sample(0, pose);
  first_above_ = above(pose, armature);
  const Quat unturn = multiply(first_above_.rotation, pose.trs(node_).rotation).conjugate();
  path_.resize(times_.size());
  double turn = 0;
  for (size_t key = 0; key < times_.size(); ++key) {
    keys.sample(times_[key], pose);
    const Above parent = hangs_still_ ? first_above_ : above(pose, armature);
    const Trs local = pose.trs(node_);
    const Quat turned = multiply(multiply(parent.rotation, local.rotation), unturn);
    const double change = 2 * std::atan2(turned.y(), turned.w()) - turn;
    turn += wrap_degrees(change / kRadiansPerDegree) * kRadiansPerDegree;
    const Vec3 place = parent.matrix * local.translation;
    path_[key] = {place.x(), place.z(), turn};
  }
}

void Carrier::hold_in_place(LocalPose& pose, const Stride& footing,
                            const Armature& armature) const {
  const Above parent = hangs_still_ ? first_above_ : above(pose, armature);
  simd::F32x4& translation = pose.at(Channel::kTranslation, node_);
  Vec3 place = parent.matrix * to_vec3(translation) - Vec3(footing.x, 0, footing.z);
  if (footing.turn != 0) {
    const Quat back = about_up(-footing.turn);
    const Quat local = multiply(parent.rotation.conjugate(), multiply(back, parent.rotation));
    simd::F32x4& rotation = pose.at(Channel::kRotation, node_);
    rotation = to_simd(multiply(local, to_quat(rotation)));
    place = rotate(back, place);
  }
  translation = to_simd(parent.inverse * place);
}

}  // namespace marrow
