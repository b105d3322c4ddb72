#include "play/tracks.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"

namespace marrow {

void check_track(const KeyTrack& track, size_t node_count) {
  const auto refuse = [&](const char* fault) {
    fail("bad-argument", {"the track ", quote(track.name), " ", fault, "."});
  };
  const std::span<const float> times = track.times;
  const std::span<const float> values = track.values;
  if (track.node >= node_count) refuse("has no node");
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

std::vector<KeyTrack> tracks_of(const Clip& clip, std::span<const int32_t> node_of_joint) {
  std::vector<float> times(clip.frame_count);
  for (size_t f = 0; f < times.size(); ++f) times[f] = static_cast<double>(f) * clip.frame_time;

  std::vector<KeyTrack> tracks;
  const auto add = [&](size_t joint, Channel channel, const double* first, size_t per_frame) {
    if (node_of_joint[joint] == kNoJoint) return;
    KeyTrack track{clip.skeleton.names[joint], static_cast<uint32_t>(node_of_joint[joint]), channel,
                   false, times};
    const size_t width = track.width();
    track.values.resize(times.size() * width);
    for (size_t f = 0; f < times.size(); ++f) {
      std::copy_n(first + f * per_frame * width, width, &track.values[f * width]);
    }
    tracks.push_back(std::move(track));
  };
  for (size_t joint = 0; joint < clip.skeleton.size(); ++joint) {
    add(joint, Channel::kRotation, clip.rotations[joint].coeffs().data(), clip.skeleton.size());
  }
  const size_t translated = clip.translated_joints.size();
  for (size_t t = 0; t < translated; ++t) {
    add(clip.translated_joints[t], Channel::kTranslation, clip.translations[t].data(), translated);
  }
  return tracks;
}

}  // namespace marrow
