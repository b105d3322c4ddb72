#include "play/tracks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "base/simd_geometry.h"
#include "base/statistics.h"

namespace marrow {
namespace {

// A spline becomes straight stretches this long.
constexpr double kSplineStepSeconds = 1.0 / 120;
constexpr double kMaxStepsPerKey = 256;

KeyTrack frame_track(const Clip& clip, size_t joint, int32_t node, Channel channel) {
  KeyTrack track{clip.skeleton.names[joint], static_cast<uint32_t>(node), channel, false};
  track.times.resize(clip.frame_count);
  for (size_t f = 0; f < clip.frame_count; ++f)
    track.times[f] = static_cast<double>(f) * clip.frame_time;
  track.values.resize(clip.frame_count * track.width());
  return track;
}

}  // namespace

bool KeyTrack::is_constant() const {
  const std::span<const float> all = values;
  return std::ranges::equal(all.subspan(width()), all.first(all.size() - width()));
}

void check_track(const KeyTrack& track, const Hierarchy& nodes) {
  const auto refuse = [&](const char* fault) {
    fail("bad-argument", {"the track ", quote(track.name), " ", fault, "."});
  };
  const std::span<const float> times = track.times;
  const std::span<const float> values = track.values;
  const size_t targets = track.channel == Channel::kWeight ? nodes.weight_count : nodes.size();
  if (track.node >= targets) refuse("has no node");
  if (times.empty() || values.size() != times.size() * track.width()) {
    refuse("needs at least one key, and one value for each");
  }
  if (first_beyond(times, limits::kMagnitude) < times.size() ||
      first_beyond(values, limits::kMagnitude) < values.size()) {
    refuse("holds a number that is not finite");
  }
  if (!std::ranges::is_sorted(times)) refuse("has its times out of order");
  if (track.channel != Channel::kRotation) return;
  for (size_t i = 0; i < values.size(); i += 4) {
    if (Eigen::Vector4f::Map(&values[i]).squaredNorm() < 1e-12F) refuse("holds a zero quaternion");
  }
}

void straighten_spline(KeyTrack& track) {
  const size_t keys = track.times.size();
  if (keys == 0 || track.values.size() % (keys * 3) != 0) {
    fail("bad-argument",
         {"the track ", quote(track.name), " needs a value and two tangents for each key."});
  }
  const size_t width = track.values.size() / (keys * 3);
  const std::vector<float> times = std::exchange(track.times, {});
  const std::vector<float> points = std::exchange(track.values, {});
  for (size_t key = 0; key < keys; ++key) {
    const size_t next = std::min(key + 1, keys - 1);
    const double gap = times[next] - times[key];
    const auto steps = static_cast<size_t>(
        gap > 0 ? std::min(std::ceil(gap / kSplineStepSeconds), kMaxStepsPerKey) : 1);
    check_limit(static_cast<double>(track.times.size() + steps) * static_cast<double>(width),
                limits::kJointSamples, "the samples of a spline");
    for (size_t step = 0; step < steps; ++step) {
      const double t = static_cast<double>(step) / static_cast<double>(steps);
      const double rise = t * t * (3 - 2 * t);
      track.times.push_back(times[key] + gap * t);
      for (size_t i = 0; i < width; ++i) {
        const float* from = &points[key * 3 * width + i];
        const float* to = &points[next * 3 * width + i];
        track.values.push_back(from[width] * (1 - rise) + to[width] * rise +
                               gap * t * (1 - t) * (from[2 * width] * (1 - t) - to[0] * t));
      }
    }
  }
}

KeyTrack weight_column(const KeyTrack& track, size_t column, size_t count) {
  KeyTrack out{track.name, track.node, Channel::kWeight, track.stepped, track.times};
  for (size_t i = column; i < track.values.size(); i += count)
    out.values.push_back(track.values[i]);
  out.is_choice = track.is_choice;
  return out;
}

std::vector<KeyTrack> tracks_of(const Clip& clip, std::span<const int32_t> node_of_joint,
                                std::span<const Vec3> node_scales) {
  const size_t joints = clip.skeleton.size();
  std::vector<Trs> mirrors(joints);  // what turns the clip's rotation and scale into the node's
  std::vector<KeyTrack> tracks;
  for (size_t joint = 0; joint < joints; ++joint) {
    const int32_t node = node_of_joint[joint];
    if (node == kNoJoint) continue;
    if (std::cmp_less(node, node_scales.size()) && node >= 0) {
      // A clip that states no scales has its mirrors where decompose puts them.
      const Vec3 usual(node_scales[node].prod() < 0 ? -1 : 1, 1, 1);
      const Vec3 own =
          clip.skeleton.rest_scales.empty() ? usual : clip.skeleton.rest_scales[joint].cwiseSign();
      mirrors[joint] = with_signs_of({.scale = own}, node_scales[node]);
      mirrors[joint].scale = mirrors[joint].scale.cwiseProduct(own);
    }
    KeyTrack& track = tracks.emplace_back(frame_track(clip, joint, node, Channel::kRotation));
    simd::F32x4 before = simd::from_quat(clip.skeleton.rest(joint).rotation);
    for (size_t f = 0; f < clip.frame_count; ++f) {
      const simd::F32x4 key =
          simd::from_quat(multiply(clip.rotations[f * joints + joint], mirrors[joint].rotation));
      before = simd::dot(key, before) < 0 ? -key : key;
      simd::store(&track.values[f * 4], before);
    }
  }
  const auto add = [&](Channel channel, std::span<const int32_t> tracked,
                       std::span<const Vec3> values) {
    for (size_t t = 0; t < tracked.size(); ++t) {
      const int32_t joint = tracked[t];
      if (node_of_joint[joint] == kNoJoint) continue;
      const Vec3 signs = channel == Channel::kScale ? mirrors[joint].scale : Vec3(1, 1, 1);
      KeyTrack& track =
          tracks.emplace_back(frame_track(clip, joint, node_of_joint[joint], channel));
      for (size_t f = 0; f < clip.frame_count; ++f) {
        store_vec3(values[f * tracked.size() + t].cwiseProduct(signs), &track.values[f * 3]);
      }
    }
  };
  add(Channel::kTranslation, clip.translated_joints, clip.translations);
  add(Channel::kScale, clip.scaled_joints, clip.scales);
  return tracks;
}

}  // namespace marrow
