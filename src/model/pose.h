#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/skeleton.h"

namespace marrow {

/// A morph's weight has no row of its own in a pose. It lies in the x of a scale, past the nodes',
/// and so blends as scales do.
enum class Channel : uint8_t { kRotation, kTranslation, kScale, kWeight };
constexpr size_t kChannels = 3;

inline Quat to_quat(simd::F32x4 v) { return {v[3], v[0], v[1], v[2]}; }
inline simd::F32x4 to_simd(const Quat& q) { return to_simd(Vec3(q.vec()), q.w()); }

/// Every node's transform in its parent's frame: a row of vectors for each channel. Rows are padded
/// to a multiple of four nodes.
class LocalPose {
 public:
  /// All identity.
  explicit LocalPose(size_t nodes);

  [[nodiscard]] size_t row_length() const { return slots_.size() / kChannels; }
  [[nodiscard]] size_t slot(Channel channel, size_t node) const {
    return static_cast<size_t>(channel) * row_length() + node;
  }
  [[nodiscard]] std::span<simd::F32x4> slots() { return slots_; }
  [[nodiscard]] std::span<const simd::F32x4> slots() const { return slots_; }
  simd::F32x4& at(Channel channel, size_t node) { return slots_[slot(channel, node)]; }
  [[nodiscard]] const simd::F32x4& at(Channel channel, size_t node) const {
    return slots_[slot(channel, node)];
  }

  [[nodiscard]] Trs trs(size_t node) const;
  void set(size_t node, const Trs& trs);

 private:
  std::vector<simd::F32x4> slots_;
};

/// A forest of nodes. A parent precedes its children.
struct Hierarchy {
  std::vector<int32_t> parents;
  LocalPose rest;
  size_t morph_count = 0;

  static Hierarchy of(const Skeleton& skeleton, std::span<const float> rest_weights = {});

  [[nodiscard]] size_t size() const { return parents.size(); }
  /// `index` counts nodes or, for a weight, morphs.
  [[nodiscard]] size_t slot(Channel channel, size_t index) const {
    return channel == Channel::kWeight ? rest.slot(Channel::kScale, size() + index)
                                       : rest.slot(channel, index);
  }
};

/// Moves `pose` towards `target` by `weight`, times the node's entry in `mask` unless it is empty.
void blend(LocalPose& pose, const LocalPose& target, float weight, std::span<const float> mask);

/// Adds how `target` differs from `reference`, weighted as in blend.
void add_difference(LocalPose& pose, const LocalPose& target, const LocalPose& reference,
                    float weight, std::span<const float> mask);

}  // namespace marrow
