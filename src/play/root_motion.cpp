#include "play/root_motion.h"

#include <algorithm>
#include <cmath>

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

Stride Stride::of(const Affine& matrix) {
  return {matrix.translation(), std::atan2(matrix(0, 2), matrix(0, 0))};
}

Affine Stride::matrix() const { return compose({travel, about_up(turn)}); }

Carrier::Carrier(std::span<const KeyTrack> tracks, const Hierarchy& nodes,
                 const LocalPose& first_frame)
    : nodes_(&nodes), node_(topmost_mover(tracks, Channel::kTranslation, nodes.size())) {
  if (node_ == kNoJoint) node_ = topmost_mover(tracks, Channel::kRotation, nodes.size());
  first_rotation_ = frame_of(first_frame, node_).rotation;
}

Carrier::Frame Carrier::frame_of(const LocalPose& pose, int32_t node) const {
  Frame frame;
  for (; node != kNoJoint; node = nodes_->parents[node]) {
    Trs local = pose.trs(node);
    if (node == 0) local.translation.setZero();
    frame = {compose(local) * frame.matrix, local.rotation * frame.rotation};
  }
  return frame;
}

Affine Carrier::footing(const LocalPose& pose, RootMotion mode) const {
  const Frame frame = frame_of(pose, node_);
  const Quat turned = frame.rotation * first_rotation_.conjugate();
  const double turn =
      mode == RootMotion::kTravelAndTurn ? 2 * std::atan2(turned.y(), turned.w()) : 0;
  return Stride{{frame.matrix(0, 3), 0, frame.matrix(2, 3)}, turn}.matrix();
}

void Carrier::hold_in_place(LocalPose& pose, RootMotion mode) const {
  const Frame parent = frame_of(pose, nodes_->parents[node_]);
  const Quat back = about_up(-Stride::of(footing(pose, mode)).turn);
  Trs local = pose.trs(node_);
  const double height = (parent.matrix * local.translation).y();
  local.translation = inverse(parent.matrix) * Vec3(0, height, 0);
  local.rotation =
      (parent.rotation.conjugate() * back * parent.rotation * local.rotation).normalized();
  pose.set(node_, local);
}

}  // namespace marrow
