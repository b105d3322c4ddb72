#include "fbx/takes.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "fbx/layers.h"

namespace marrow::fbx {
namespace {

// Exporters write curves that only repeat the node's value, give or take rounding.
constexpr double kStillShare = 1e-5;

/// Translations or scales, kept only for the joints that leave their rest.
class SparseTracks {
 public:
  explicit SparseTracks(std::span<const Vec3> rest) : rest_(rest), tracks_(rest.size()) {}

  void add(size_t joint, size_t frame, const Vec3& value) {
    std::vector<Vec3>& track = tracks_[joint];
    if (track.empty()) {
      const Vec3& rest = rest_[joint];
      if ((value - rest).squaredNorm() <= kStillShare * kStillShare * rest.squaredNorm()) return;
      track.resize(frame, rest);
    }
    track.push_back(value);
  }

  void interleave(size_t frames, std::vector<int32_t>& joints, std::vector<Vec3>& values) const {
    for (int32_t joint = 0; joint < std::ssize(tracks_); ++joint) {
      if (!tracks_[joint].empty()) joints.push_back(joint);
    }
    values.reserve(frames * joints.size());
    for (size_t frame = 0; frame < frames; ++frame) {
      for (const int32_t joint : joints) values.push_back(tracks_[joint][frame]);
    }
  }

 private:
  std::span<const Vec3> rest_;
  std::vector<std::vector<Vec3>> tracks_;
};

/// In seconds. A take that states no length runs over its keys.
std::pair<double, double> span_of(const Document& document, const Object& stack,
                                  const std::pair<double, double>& keys) {
  for (const std::string kind : {"Local", "Reference"}) {
    const double start = stack.properties.number(kind + "Start", 0);
    const double stop = stack.properties.number(kind + "Stop", 0);
    if (stop > start)
      return {start / document.ticks_per_second(), stop / document.ticks_per_second()};
  }
  return keys;
}

void sample_nodes(const NodeTree& tree, const LayerStack& layers, double start, Clip& clip) {
  const size_t joints = clip.skeleton.size();
  std::vector<Trs> transforms;
  std::vector<size_t> driven;
  for (const Node& node : tree.nodes()) {
    if (layers.drives(node.model)) driven.push_back(transforms.size());
    transforms.push_back(node.transform(node.saved));
  }
  std::vector<Trs> locals(joints);
  std::vector<Vec3> rest_scales(joints);
  for (size_t joint = 0; joint < joints; ++joint)
    rest_scales[joint] = clip.skeleton.rest(joint).scale;
  SparseTracks translations(clip.skeleton.offsets);
  SparseTracks scales(rest_scales);
  clip.rotations.reserve(clip.frame_count * joints);
  for (size_t frame = 0; frame < clip.frame_count; ++frame) {
    const double time = start + static_cast<double>(frame) * clip.frame_time;
    for (const size_t n : driven)
      transforms[n] = tree.nodes()[n].transform(layers.terms_at(tree.nodes()[n], time));
    tree.inherit(transforms, locals);
    for (size_t joint = 0; joint < joints; ++joint) {
      clip.rotations.push_back(locals[joint].rotation);
      translations.add(joint, frame, locals[joint].translation);
      scales.add(joint, frame, locals[joint].scale);
    }
  }
  translations.interleave(clip.frame_count, clip.translated_joints, clip.translations);
  scales.interleave(clip.frame_count, clip.scaled_joints, clip.scales);
}

void sample_shapes(const ShapeChannel& channel, const LayerStack& layers, double start,
                   Take& take) {
  for (size_t shape = 0; shape < channel.stops.size(); ++shape) {
    WeightTrack& track = take.morphs.emplace_back(channel.first_morph + shape);
    for (size_t frame = 0; frame < take.clip.frame_count; ++frame) {
      const double time = start + static_cast<double>(frame) * take.clip.frame_time;
      const double percent = layers.percent_at(channel.object, channel.saved_percent, time);
      track.weights.push_back(channel.weight_of(shape, percent));
      if (!(std::abs(track.weights.back()) <= limits::kMagnitude))
        malformed({"the weight of ", quote(channel.object->name), " is not finite."});
    }
  }
}

}  // namespace

std::vector<Take> read_takes(const Document& document, const NodeTree& tree, const Skeleton& rest,
                             std::span<const ShapeChannel> channels) {
  std::vector<Take> takes;
  double samples = 0;
  for (const Object& stack : document.objects()) {
    if (stack.type != "AnimationStack") continue;
    const LayerStack layers(document, tree, stack);
    const auto keys = layers.key_range();
    if (!keys) continue;
    const auto [start, stop] = span_of(document, stack, *keys);
    const double frames = std::round((stop - start) * document.fps()) + 1;
    check_limit(frames, limits::kFrames, "the frame count");
    size_t tracks = rest.size();
    for (const ShapeChannel& channel : channels)
      tracks += layers.drives(channel.object) ? channel.stops.size() : 0;
    samples += frames * static_cast<double>(tracks);
    check_limit(samples, limits::kJointSamples, "the frames times the joints of all its takes");
    document.spend(static_cast<double>(rest.size() + channels.size()) * sizeof(Trs));

    Take& take = takes.emplace_back(document.name_of(stack),
                                    document.text(stack.properties.string(kNotesProperty)));
    take.clip = {.skeleton = rest,
                 .frame_count = static_cast<size_t>(frames),
                 .frame_time = 1 / document.fps()};
    sample_nodes(tree, layers, start, take.clip);
    try {
      check_and_normalise(take.clip);
    } catch (const Error& error) {
      malformed({"take ", quote(take.name), ": ", error.what()});
    }
    for (const ShapeChannel& channel : channels) {
      if (layers.drives(channel.object)) sample_shapes(channel, layers, start, take);
    }
  }
  return takes;
}

}  // namespace marrow::fbx
