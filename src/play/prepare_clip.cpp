#include <algorithm>

#include "play/prepared_clip.h"

namespace marrow {
namespace {

using simd::F32x4;

F32x4 key_value(const KeyTrack& track, size_t key) {
  const float* value = &track.values[key * track.width()];
  if (track.channel == Channel::kWeight) return F32x4{value[0], track.is_choice ? 1.0F : 0, 0, 0};
  if (track.channel != Channel::kRotation) return F32x4{value[0], value[1], value[2], 0};
  return simd::load(value) / Eigen::Vector4f::Map(value).norm();
}

}  // namespace

class ClipBuilder {
 public:
  ClipBuilder(const Hierarchy& nodes, PreparedClip& clip) : nodes_(nodes), clip_(clip) {}

  void build(std::span<const KeyTrack> tracks) {
    std::vector<std::vector<const KeyTrack*>> groups;
    for (const KeyTrack& track : tracks) {
      check_track(track, nodes_);
      clip_.drives_[slot_of(track)] = 1;
      if (track.is_constant()) {
        clip_.constants_.push_back(key_value(track, 0));
        clip_.constant_slots_.push_back(slot_of(track));
        continue;
      }
      auto group = std::ranges::find_if(groups, [&](const std::vector<const KeyTrack*>& members) {
        return members[0]->stepped == track.stepped && members[0]->times == track.times;
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&track);
    }
    for (const std::vector<const KeyTrack*>& group : groups) add_timeline(group);
  }

 private:
  using Timeline = PreparedClip::Timeline;
  using Tracks = std::span<const KeyTrack* const>;

  [[nodiscard]] uint32_t slot_of(const KeyTrack& track) const {
    return nodes_.rest.slot(track.channel, track.node);
  }

  void add_timeline(Tracks tracks) {
    Timeline timeline{tracks[0]->times, tracks[0]->stepped};
    std::vector<const KeyTrack*> rotations;
    std::vector<const KeyTrack*> vectors;
    for (const KeyTrack* track : tracks) {
      (track->channel == Channel::kRotation ? rotations : vectors).push_back(track);
    }
    while (rotations.size() % 4 != 0) rotations.push_back(rotations.back());
    for (const KeyTrack* track : rotations) timeline.rotation_slots.push_back(slot_of(*track));
    for (const KeyTrack* track : vectors) timeline.vector_slots.push_back(slot_of(*track));

    const size_t keys = timeline.times.size();
    timeline.rotations.reserve(keys * rotations.size() / 4);
    timeline.vectors.reserve(keys * vectors.size());
    timeline.slerp_terms.assign(keys, 1);
    for (size_t key = 0; key < keys; ++key) {
      add_rotations(rotations, key, timeline);
      for (const KeyTrack* track : vectors) timeline.vectors.push_back(key_value(*track, key));
    }
    clip_.timelines_.push_back(std::move(timeline));
  }

  static void add_rotations(Tracks tracks, size_t key, Timeline& timeline) {
    F32x4 cosines = simd::splat(1);
    for (size_t i = 0; i < tracks.size(); i += 4) {
      QuaternionBlock block =
          transposed({key_value(*tracks[i], key), key_value(*tracks[i + 1], key),
                      key_value(*tracks[i + 2], key), key_value(*tracks[i + 3], key)});
      if (key > 0) {
        const size_t previous = timeline.rotations.size() - tracks.size() / 4;
        const F32x4 cosine = dot(timeline.rotations[previous], block);
        const F32x4 sign = cosine < 0 ? simd::splat(-1) : simd::splat(1);
        block = {block.x * sign, block.y * sign, block.z * sign, block.w * sign};
        cosines = simd::min(cosines, cosine * sign);
      }
      timeline.rotations.push_back(block);
    }
    if (key == 0) return;
    // Each term of the series is at most this times the one before.
    const float ratio = (1 - __builtin_reduce_min(cosines)) / 2;
    uint8_t& terms = timeline.slerp_terms[key - 1];
    for (float error = ratio; error > 1e-7F && terms < PreparedClip::kMaxSlerpTerms; ++terms) {
      error *= ratio;
    }
  }

  const Hierarchy& nodes_;
  PreparedClip& clip_;
};

PreparedClip::PreparedClip(std::span<const KeyTrack> tracks, double duration,
                           const Hierarchy& nodes)
    : duration_(duration), drives_(nodes.rest.slots().size()) {
  ClipBuilder(nodes, *this).build(tracks);
}

}  // namespace marrow
