#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/skeleton.h"

namespace marrow {

/// A weight is a number with no node of its own: a morph's, or any property's.
enum class Channel : uint8_t { kRotation, kTranslation, kScale, kWeight };

inline Quat to_quat(simd::F32x4 v) { return {v[3], v[0], v[1], v[2]}; }
inline simd::F32x4 to_simd(const Quat& q) { return to_simd(Vec3(q.vec()), q.w()); }

/// Every node's transform in its parent's frame, as a row of vectors for each channel, and then the
/// weights. Each is padded to a multiple of four slots. A weight is the x of its slot; where y is
/// set, it stands for one of some choices, and is not to be blended.
class LocalPose {
 public:
  /// All identity.
  explicit LocalPose(size_t nodes);

  /// New ones are zero.
  void resize_weights(size_t count);

  [[nodiscard]] size_t row_length() const { return row_length_; }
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
  size_t row_length_;
  std::vector<simd::F32x4> slots_;
};

/// A forest of nodes. A parent precedes its children.
struct Hierarchy {
  std::vector<int32_t> parents;
  LocalPose rest;
  size_t weight_count = 0;

  static Hierarchy of(const Skeleton& skeleton, std::span<const float> rest_weights = {});

  [[nodiscard]] size_t size() const { return parents.size(); }
};

}  // namespace marrow
