#include "play/bake.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "play/prepared_clip.h"

namespace marrow {
namespace {

constexpr double kUsualFps = 30;
constexpr double kLeastKeyRate = 10;
constexpr double kMostKeyRate = 240;
// Key times are floats, so a whole rate shows only this nearly.
constexpr double kWholeRateTolerance = 1e-4;
// Exporters write tracks that only repeat the node's value, give or take rounding.
constexpr double kUnmovedShare = 1e-5;

/// By the median step of the track with the most keys, since optimisers drop some.
double key_rate(std::span<const KeyTrack> tracks) {
  const auto most =
      std::ranges::max_element(tracks, {}, [](const KeyTrack& t) { return t.times.size(); });
  if (most == tracks.end() || most->times.size() < 2) return kUsualFps;
  std::vector<double> steps;
  for (size_t key = 1; key < most->times.size(); ++key)
    steps.push_back(most->times[key] - most->times[key - 1]);
  const double span = most->times.back() - most->times.front();
  const double rate = std::round(span / median(std::move(steps))) / span;
  return rate >= kLeastKeyRate ? std::min(rate, kMostKeyRate) : kUsualFps;
}

/// The joints whose translation or scale is ever not the skeleton's.
std::vector<int32_t> leaving_rest(Channel channel, std::span<const KeyTrack> tracks,
                                  const Hierarchy& nodes, const Skeleton& skeleton) {
  const auto differs = [&](size_t node, const Vec3& value) {
    const Trs rest = skeleton.rest(node);
    const Vec3& own = channel == Channel::kScale ? rest.scale : rest.translation;
    return (value - own).norm() > kUnmovedShare * own.norm();
  };
  std::vector<bool> leaves(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node)
    leaves[node] = differs(node, to_vec3(nodes.rest.at(channel, node)));
  for (const KeyTrack& track : tracks) {
    if (track.channel != channel) continue;
    leaves[track.node] = false;
    for (size_t i = 0; i < track.values.size() && !leaves[track.node]; i += 3) {
      leaves[track.node] = differs(track.node, load_vec3(&track.values[i]));
    }
  }
  std::vector<int32_t> joints;
  for (int32_t node = 0; node < std::ssize(leaves); ++node) {
    if (leaves[node]) joints.push_back(node);
  }
  return joints;
}

}  // namespace

BakedClip bake_clip(std::span<const KeyTrack> tracks, const Hierarchy& nodes, Skeleton skeleton,
                    double duration, std::optional<double> fps) {
  const PreparedClip prepared(tracks, duration, nodes);
  const double wanted = fps ? *fps : key_rate(tracks);
  const double steps = std::round(duration * wanted);
  check_limit(steps + 1, limits::kFrames, "the frame count");
  double rate = steps > 0 ? steps / duration : wanted;
  if (std::abs(std::round(rate) / rate - 1) < kWholeRateTolerance / std::max(1.0, duration))
    rate = std::round(rate);

  BakedClip baked{{.frame_count = static_cast<size_t>(steps) + 1, .frame_time = 1 / rate},
                  std::vector<std::vector<double>>(nodes.weight_count)};
  Clip& clip = baked.clip;
  check_clip_size(clip.frame_count, nodes.size() + nodes.weight_count, clip.frame_time);
  clip.translated_joints = leaving_rest(Channel::kTranslation, tracks, nodes, skeleton);
  clip.scaled_joints = leaving_rest(Channel::kScale, tracks, nodes, skeleton);
  clip.skeleton = std::move(skeleton);
  for (const KeyTrack& track : tracks) {
    if (track.channel == Channel::kWeight) baked.weights[track.node].resize(clip.frame_count);
  }
  clip.rotations.reserve(clip.frame_count * nodes.size());
  LocalPose pose = nodes.rest;
  for (size_t frame = 0; frame < clip.frame_count; ++frame) {
    // Rounded as keys are, so that a frame on a stepped key takes that key.
    prepared.sample(static_cast<float>(static_cast<double>(frame) * clip.frame_time), pose);
    for (size_t node = 0; node < nodes.size(); ++node) {
      clip.rotations.push_back(to_quat(pose.at(Channel::kRotation, node)).normalized());
    }
    for (const int32_t node : clip.translated_joints)
      clip.translations.push_back(to_vec3(pose.at(Channel::kTranslation, node)));
    for (const int32_t node : clip.scaled_joints)
      clip.scales.push_back(to_vec3(pose.at(Channel::kScale, node)));
    for (size_t m = 0; m < nodes.weight_count; ++m) {
      if (!baked.weights[m].empty()) baked.weights[m][frame] = pose.at(Channel::kWeight, m)[0];
    }
  }
  return baked;
}

}  // namespace marrow
